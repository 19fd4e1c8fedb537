# What the tasks share: messages, installing packages, building and running pytest.
# shellcheck shell=bash

say() {
    echo "dev: $*" >&2
}

fail() {
    say "$@"
    exit 1
}

# packages_of GROUP... prints the groups' entries in packages.txt.
packages_of() {
    local group
    for group; do
        awk -v group="$group" '$1 == group { for (i = 2; i <= NF; i++) print $i }' \
            scripts/packages.txt
    done
}

is_installed() {
    local names
    IFS='|' read -ra names <<<"$1"
    [[ $(dpkg-query --show --showformat='${db:Status-Abbrev}' "${names[@]}" 2>/dev/null) == *ii* ]]
}

as_root() {
    if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

apt_as_root() {
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get --quiet --yes -o DPkg::Lock::Timeout=300 "$@" >&2
}

# need GROUP... installs whichever of the groups' packages are missing.
need() {
    local package missing=()
    if ! command -v apt-get >/dev/null; then
        say "this is not Debian or Ubuntu, so nothing is installed for you." \
            "If a step fails, install your system's versions of: $(packages_of "$@" | xargs)"
        return
    fi
    for package in $(packages_of "$@"); do
        is_installed "$package" || missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    if [[ $EUID -ne 0 ]] && ! command -v sudo >/dev/null; then
        fail "packages are missing, and there is no sudo. As root, run:" \
            "apt-get update && apt-get satisfy ${missing[*]@Q}"
    fi
    say "installing ${missing[*]}"
    # One broken source fails the update, though the ones that matter may have worked.
    apt_as_root update || say "apt-get update failed; trying the package lists as they are"
    apt_as_root satisfy --no-install-recommends --no-remove "${missing[@]}" ||
        fail "could not install ${missing[*]}"
}

need_for_tests() {
    need toolchain library command gl x-server test-programs tests "$@"
}

# need_from_conda FOLDER MICROMAMBA-ARGUMENT... installs what Debian lacks in FOLDER, once.
need_from_conda() {
    [[ ! -f $1/.complete ]] || return 0
    command -v micromamba >/dev/null || fail "$2 comes from conda-forge: put micromamba on PATH"
    say "installing $2 into ${1#"$PWD"/}/"
    rm -rf "$1"
    quietly micromamba create --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}"
    touch "$1/.complete"
}

# quietly COMMAND... shows the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

# configure FOLDER [MESON-OPTION...]
configure() {
    local again=()
    [[ ! -f $1/build.ninja ]] || again=(--reconfigure)
    quietly meson setup "${again[@]}" "$@"
}

# build FOLDER [MESON-OPTION...]
build() {
    say "building in ${1#"$PWD"/}/"
    configure "$@"
    quietly ninja -C "$1"
}

# run_pytest FOLDER [PYTEST-ARGUMENT...] tests the build in FOLDER.
run_pytest() {
    # Debian's pytest-3 sees Debian's jsonschema, whichever python3 is first on PATH.
    GPUFRAME_TEST_BUILD=$1 pytest-3 -q -ra -c tests/pytest.ini -o "testpaths=$PWD/tests" \
        --numprocesses=auto --maxprocesses=8 "${@:2}"
}
