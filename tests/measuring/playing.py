"""Scenes for player.c, and ways to look at their logs."""

import json
from collections import defaultdict

PLAYER = "measuring/player"
ALL = {"GPUFRAME_DETAIL": "all"}
# Every draw, with no experiment to warm caches or add time.
ALL_UNTRIED = {**ALL, "GPUFRAME_BACKENDS": "-experiment"}
LLVMPIPE = {"GALLIUM_DRIVER": "llvmpipe"}
SOFTPIPE = {"GALLIUM_DRIVER": "softpipe"}
GLES2 = {"TEST_CONTEXT": "gles", "MESA_GLES_VERSION_OVERRIDE": "2.0"}
APIS = {"gl": {}, "core": {"TEST_CONTEXT": "core"}, "gles3": {"TEST_CONTEXT": "gles"},
        "gles2": GLES2}

GL_TEXTURE_2D = 0x0DE1
GL_RGBA = 0x1908
GL_RGBA8 = 0x8058
GL_RGBA32F = 0x8814
GL_SHADER_STORAGE_BUFFER = 0x90D2

PLAIN = "program=void main() { color = vec4(1.0); }"
TEXTURED = "program=uniform sampler2D image; void main() { color = texture(image, uv); }"
COMPUTE = "compute=#version 430\nlayout(local_size_x = 8) in; void main() {}"


def texture(size, target=GL_TEXTURE_2D, texel_format=GL_RGBA, min_filter=0):
    return f"texture={target},{texel_format},{size},{min_filter}"


def framebuffer(width, height, samples=0, pixel_format=GL_RGBA8):
    return f"framebuffer={pixel_format},{width},{height},{samples}"


def labelled(label, *steps):
    return [f"push={label}", *(steps or ["draw"]), "call=glPopDebugGroup"]


def column(lines, key):
    return [line.get(key) for line in lines]


def grouped(lines, key):
    groups = defaultdict(list)
    for line in lines:
        groups[line.get(key)].append(line)
    return dict(groups)


def in_frame(run, line_type, frame):
    return [line for line in run.of(line_type) if line["frame"] == frame]


def backend(run, name):
    return next(each for each in run.of("context")[0]["backends"] if each["name"] == name)


def report(gpuframe, run, *options):
    return json.loads(gpuframe("report", run.path, "--format", "json", *options).stdout)
