"""The fake GPU of fake_gpu/, and what its cost model says that work takes."""

from conftest import BUILD, LIBRARY

# Keywords for `record`: the library over the fake GPU, or over its virtual clock alone.
FAKE_GPU = {"preload": [LIBRARY, BUILD / "tests" / "measuring" / "libfake_gpu.so"]}
FAKE_CLOCK = {"preload": [LIBRARY, BUILD / "tests" / "measuring" / "libfake_clock.so"]}
IMMEDIATE = {**FAKE_GPU, "FAKE_GPU": "immediate"}
TILER = {**FAKE_GPU, "FAKE_GPU": "tiler"}
NATIVE = {**FAKE_GPU, "FAKE_GPU": "native"}
GPUS = {"immediate": IMMEDIATE, "tiler": TILER}

MS = 1_000_000
WAKE_NS = 20_000
SWAP_NS = 100_000
# Two shaders and a link.
PROGRAM_NS = 3 * MS
CLEARED_PIXEL_NS = 1
READ_PIXEL_NS = 4
UPLOADED_BYTE_NS = 1
# The side of the largest square texture that stays in the cache.
CACHED_SIZE = 128
WINDOW_PIXELS = 64 * 64
# What isolation adds to a time.
FLOOR_NS = {"immediate": 0, "tiler": WAKE_NS}


def draw_ns(vertices=4, pixels=WINDOW_PIXELS, misses=False):
    return 1000 + 10 * vertices + (50 if misses else 10) * pixels
