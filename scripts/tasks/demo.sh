# shellcheck shell=bash

need toolchain library command gl
screen=()
if [[ -z ${DISPLAY:-} ]]; then
    need x-server
    screen=(xvfb-run --auto-servernum --server-args='-screen 0 1024x768x24')
fi
build build

scenes=(
    --benchmark refract:duration=5
    --benchmark desktop:effect=blur:windows=4:duration=4
    --benchmark terrain:duration=6
)
say "profiling three glmark2 scenes, for about 15 seconds"
# On a slow machine the first scenes would spend all of the default budget.
"${screen[@]}" build/tools/gpuframe run --log build/demo.jsonl --budget 25 -- glmark2 "${scenes[@]}"
