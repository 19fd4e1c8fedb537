"""What the lines of a log say."""

import json
import os
import random
import re
import subprocess
import time
from datetime import datetime, timezone

import jsonschema
import pytest
from conftest import SOURCE
from submitting import frame_numbers, submit

SCHEMA = json.loads((SOURCE / "docs" / "log.schema.json").read_text())
PROGRAM = "03f0c2d4a1e87755"
MEASURES = {
    "start_ns": 5, "gpu_ns": 6, "counters": {"fragments": 2**40}, "overflow": True,
    "aligned": False,
    "memory_stall": {
        "ratio": 0.8123, "ns": 7, "error": 0.02, "kind": "texture", "source": "experiment"},
}
EVERYTHING = [
    {"type": "context", "context": 1, "api": "gles", "winsys": "egl", "renderer": "Mali-G52",
     "gl_version": "3.1", "tiler": True, "software": True,
     "backends": [{"name": "timer", "active": True},
                  {"name": "panfrost", "active": False, "reason": "why", "fix": "how"}],
     "counters": {"memory": {"unit": "bytes", "backend": "fdinfo", "scope": "gpu", "level": True}},
     "gpu": {"model": "G52", "cores": 2, "units_per_core": 3, "l2_slices": 1, "bus_bytes": 16,
             "warp_width": 8}},
    {"type": "program", "program": PROGRAM, "label": "sky", "context": 1, "frame": 2,
     "compile_ns": 3, "link_ns": 4, "parts": [PROGRAM, PROGRAM]},
    {"type": "shader", "program": PROGRAM, "stage": "fragment", "source": "void main()\n{}",
     "separable": True, "gles": True, "variant": "SIMD8", "at_draw": True,
     "stats": {"instructions": 1234567, "cycles": 2.25}},
    {"type": "site", "site": 3,
     "stack": [{"module": "/bin/game", "build_id": "ab12", "offset": 4096}, {"offset": 2**64 - 1}]},
    {"type": "draw", "context": 1, "frame": 12, "index": 8, "id": "0c1e9a07",
     "call": "glDrawArrays", "vertices": 4, "instances": 1, "program": PROGRAM, "pass": 0,
     "label": "terrain/far", "site": 3, "method": "finish", "count": 2, "shared": 3,
     "stands_for": 4, "first_use": True, **MEASURES,
     "experiment": {"as_is_ns": 9, "cached_ns": 10, "geometry_ns": 11},
     "textures": [{"target": "2d", "width": 64, "height": 32, "depth": 1, "levels": 7,
                   "format": "RGBA8", "min_filter": "linear", "mag_filter": "nearest",
                   "bytes": 8192}]},
    {"type": "pass", "context": 1, "frame": 12, "pass": 0, "draws": 9, **MEASURES,
     "target": {"framebuffer": 0, "width": 800, "height": 600, "format": "RGBA8", "samples": 4}},
    {"type": "frame", "context": 1, "surface": 2, "frame": 12, "end": "readback", "detail": "draw",
     "draws": 20, "wall_ns": 21, "idle_ns": 22, "cpu_ns": 23, "swap_ns": 24, "sync_ns": 25,
     "upload_ns": 26, "upload_bytes": 27, "compile_ns": 28, "overhead_ns": 29, "gpu_hz": 30,
     "dropped": 2, **MEASURES},
    {"type": "end", "frames": 1, "dropped": 3},
]


def test_every_member_is_written_under_its_key(tmp_path):
    assert submit(tmp_path, "everything").lines[1:] == EVERYTHING


def test_what_was_not_measured_is_absent(tmp_path):
    place = {"context": 1, "frame": 0}
    assert submit(tmp_path, "nothing-measured").lines[1:-1] == [
        {"type": "context", "context": 1},
        {"type": "draw", **place, "index": 0},
        {"type": "draw", **place, "index": 0,
         "memory_stall": {"ratio": 0, "kind": "bus", "source": "panfrost"}},
        {"type": "op", **place, "index": 0, "memory_stall": {"skipped": "display list"}},
        {"type": "pass", **place, "pass": 0},
        {"type": "frame", **place, "end": "swap", "detail": "none"},
    ]


def test_the_schema_is_that_of_the_layouts(bare):
    assert json.loads(bare("output/print_schema").stdout) == SCHEMA, (
        "to rewrite it: build/tests/output/print_schema > docs/log.schema.json")


@pytest.mark.parametrize("change", [
    {"frame": None}, {"index": None}, {"context": 0}, {"id": "c1e9a07"}, {"method": "guess"},
    {"count": 1}, {"first_use": False}, {"gpu_ns": -1}, {"counters": {"fragments": 0.5}},
    {"memory_stall": {"ratio": 1.5, "kind": "bus", "source": "panfrost"}},
    {"memory_stall": {"ratio": 0.5, "kind": "mood", "source": "panfrost"}},
    {"memory_stall": {"ratio": 0.5, "kind": "bus"}},
    {"memory_stall": {**MEASURES["memory_stall"], "skipped": "both"}},
], ids=str)
def test_the_schema_refuses_what_the_library_never_writes(change):
    draw = next(line for line in EVERYTHING if line["type"] == "draw")
    validator = jsonschema.Draft202012Validator(SCHEMA)
    changed = {key: value for key, value in {**draw, **change}.items() if value is not None}
    assert validator.is_valid(draw) and not validator.is_valid(changed)


def test_the_schema_catches_a_misspelt_key():
    validator = jsonschema.Draft202012Validator(SCHEMA)
    for line in EVERYTHING:
        text = json.dumps(line)
        for key in re.finditer(r'"(\w+)":', text):
            if key[1] not in ("memory", "fragments", "instructions", "cycles"):
                misspelt = text[:key.end(1)] + "x" + text[key.end(1):]
                assert not validator.is_valid(json.loads(misspelt)), misspelt


def test_the_run_line_describes_the_process(tmp_path):
    before_s, before_ns = int(time.time()), time.clock_gettime_ns(time.CLOCK_BOOTTIME)
    environment = {"PAN_MESA_DEBUG": "sync", "PASSWORD": "x", "TZ": "Asia/Tokyo"}
    run = submit(tmp_path, ["context=1", "label=a b"], environment=environment, BUDGET=5).lines[0]
    assert run["command"][1:] == ["context=1", "label=a b"]
    assert run["settings"] == {"GPUFRAME_OUTPUT": "log.jsonl", "GPUFRAME_BUDGET": "5"}
    assert run["system"]["kernel"] == os.uname().release
    assert run["system"]["environment"]["PAN_MESA_DEBUG"] == "sync"
    assert "PASSWORD" not in run["system"]["environment"]
    origin_ns = run["origin"]["s"] * 10**9 + run["origin"]["ns"]
    assert before_ns < origin_ns < time.clock_gettime_ns(time.CLOCK_BOOTTIME)
    started = datetime.strptime(run["started"], "%Y-%m-%dT%H:%M:%SZ").replace(tzinfo=timezone.utc)
    assert before_s - 1 <= started.timestamp() <= time.time()


def test_a_decimal_comma_changes_nothing(tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de"], check=True)
    # The C library leaks its copy of LOCPATH.
    environment = {"LOCPATH": str(tmp_path), "LSAN_OPTIONS": "detect_leaks=0"}
    run = submit(tmp_path, "locale=de everything close locale", environment=environment,
                 BUDGET="0.5", QUIET=1)
    assert run.lines[1:] == EVERYTHING
    assert run.stderr == ""


@pytest.mark.parametrize("seed", range(3))
def test_any_bytes_become_text(tmp_path, seed):
    pieces = [bytes([byte]) for byte in b'\x01\n"\\/a\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xe0\xed'
              b"\xef\xf0\xf4\xf5\xf8\xff"] + [x.encode() for x in "é€\U0010ffff"]
    pieces += [b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xe0\x9f\xbf", b"\xf0\x8f\xbf\xbf"]
    generator = random.Random(seed)
    labels = [b"".join(generator.choices(pieces, k=generator.randrange(9))) for _ in range(500)]
    steps = [step for label in labels for step in (b"label=" + label, "begin")]
    run = submit(tmp_path, ["context=1", "draws=1", *steps], environment={b"LP_\xff": b"\xfe"})
    assert [draw["label"] for draw in run.of("draw")] == [
        re.sub("[\udc80-\udcff]", "\ufffd", x.decode(errors="surrogateescape")) for x in labels
    ]
    assert run.lines[0]["system"]["environment"]["LP_\ufffd"] == "\ufffd"


def test_threads_keep_their_own_order(tmp_path):
    run = submit(tmp_path, "draws=2 threads=500 close cost", CONTROL="fifo")
    for context in range(1, 5):
        own = [x["type"] for x in run.lines if x.get("context") == context]
        assert own == ["context"] + ["draw", "draw", "frame"] * 500
        assert frame_numbers(run.lines, context=context) == list(range(500))


def test_definitions_wait_for_the_first_context(tmp_path):
    run = submit(tmp_path, "definitions=5 frames=1 context=1 close frames=1 context=2")
    assert [line["type"] for line in run.lines] == [
        "run", "program", "program", "shader", "site", "context", "end"]


def test_a_flood_of_shaders_leaves_room_for_the_context(tmp_path):
    run = submit(tmp_path, "definitions=100000 " * 60 + "definitions=9000000 context=1 frames=1")
    assert len(run.of("context")) == 1 and len(run.of("site")) == 61
    assert len(run.of("shader")) + run.of("frame")[0]["dropped"] == 61
