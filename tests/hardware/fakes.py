"""Describes GPUs to the fake in fake/, and runs the shipped library and command over it.

Nothing here reads the product's tables. Places of counters and sizes of dumps are worked out from
the kernel's and Arm's sources.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from conftest import BUILD, LIBRARY

FAKE = BUILD / "tests" / "hardware" / "libfake_gpu.so"
NODE = "/dev/dri/renderD128"
LIGHT, HEAVY, BATCH = range(3)
HARDWARE_BACKENDS = "timer,panfrost,kbase,perfmon,intel,fdinfo"
ALL_BACKENDS = HARDWARE_BACKENDS + ",pipeline,experiment"
# These cut llvmpipe down to what Panfrost has in Mesa 22.3.
PANFROST_GL = [
    ("environment", "MESA_GL_VERSION_OVERRIDE", "3.1"),
    ("environment", "MESA_GLES_VERSION_OVERRIDE", "3.1"),
    (
        "environment",
        "MESA_EXTENSION_OVERRIDE",
        "-GL_ARB_timer_query -GL_EXT_timer_query -GL_EXT_disjoint_timer_query "
        "-GL_ARB_pipeline_statistics_query",
    ),
]


class System:
    """A folder that stands for /, with the GPU's description in it."""

    def __init__(self, root, record, gpuframe):
        self.root, self._record, self._gpuframe = root, record, gpuframe
        self._environment = {}

    def write(self, path, text):
        file = self.root / path.lstrip("/")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file

    def describe(self, *facts):
        """Of two facts that give one thing, the first stands."""
        self.write("gpu.tsv", "".join("\t".join(map(str, fact)) + "\n" for fact in facts))
        self.write("events", "")
        self._environment = {fact[1]: fact[2] for fact in facts if fact[0] == "environment"}
        self._environment["FAKE_GPU"] = str(self.root)
        for fact in facts:
            if fact[0] == "device":
                self.write(fact[1], "")

    def events(self, text):
        return (self.root / "events").read_text().splitlines().count(text)

    def record(self, scenario="frames", *arguments, detail="all", **environment):
        settings = {"GPUFRAME_DETAIL": detail, "GPUFRAME_BACKENDS": HARDWARE_BACKENDS}
        settings.update(self._environment, **environment)
        preload = (LIBRARY, FAKE)
        return self._record("hardware/scene", scenario, *arguments, preload=preload, **settings)

    def gpuframe(self, *arguments, **options):
        # A sanitized command has its runtime linked in, and so after the fake.
        return self._gpuframe(
            *arguments,
            LD_PRELOAD=str(FAKE),
            ASAN_OPTIONS="verify_asan_link_order=0:detect_leaks=0",
            **self._environment,
            **options,
        )

    def report(self, run, *arguments):
        return json.loads(self._gpuframe("report", "--format=json", *arguments, run.path).stdout)

    def report_text(self, run, *arguments):
        """With each stretch of spaces and line ends as one space."""
        return " ".join(self._gpuframe("report", *arguments, run.path).stdout.split())


def backend(run, name, context=0):
    return next(b for b in run.of("context")[context]["backends"] if b["name"] == name)


def draws(run, index):
    lines = [line for line in run.of("draw") if line["index"] == index]
    assert lines
    return lines


def row(report, index):
    (found,) = (r for r in report["rows"] if r["kind"] == "draw" and r["index"] == index)
    return found


def strings(vendor, renderer, driver):
    return [("vendor", vendor), ("renderer", renderer), ("device", NODE, driver)]


# Each counter's block, and its word on T72x, other Midgard, Bifrost and Valhall.
MALI_WORDS = {
    "GPU_ACTIVE": ("jm", 4, 6, 6, 6),
    "L2_EXT_READ_BEATS": ("l2", 5, 31, 32, 32),
    "L2_EXT_WRITE_BEATS": ("l2", 4, 30, 47, 47),
    "L2_EXT_AR_STALL": ("l2", 12, 54, 33, 33),
    "L2_EXT_W_STALL": ("l2", 13, 58, 48, 48),
    "L2_RD_MSG_IN_STALL": ("l2", None, None, 17, 17),
    "L2_WR_MSG_IN_STALL": ("l2", None, None, 19, 19),
    "TRIPIPE_ACTIVE": ("shader", 20, 26, None, None),
    "EXEC_CORE_ACTIVE": ("shader", None, None, 26, 26),
    "EXEC_INSTR_STARVING": ("shader", None, None, 30, None),
    "EXEC_INSTR_FMA": ("shader", None, None, None, 27),
    "TEX_TFCH_STARVED_PENDING_DATA_FETCH": ("shader", None, None, None, 38),
    "BEATS_RD_TEX_EXT": ("shader", None, None, 59, 59),
}

# For each core or slice: a light draw, a heavy draw, and the tile traffic of a batch.
MALI_WORK = {
    "GPU_ACTIVE": (1000, 8000, 0),
    "L2_EXT_READ_BEATS": (10, 5000, 100),
    "L2_EXT_WRITE_BEATS": (0, 0, 100),
    "L2_EXT_AR_STALL": (0, 2000, 0),
    "L2_EXT_W_STALL": (0, 1000, 0),
    "L2_RD_MSG_IN_STALL": (0, 4800, 0),
    "L2_WR_MSG_IN_STALL": (0, 4000, 0),
    "TRIPIPE_ACTIVE": (900, 7000, 0),
    "EXEC_CORE_ACTIVE": (900, 7000, 0),
    "EXEC_INSTR_STARVING": (0, 6000, 0),
    "EXEC_INSTR_FMA": (500, 700, 0),
    "TEX_TFCH_STARVED_PENDING_DATA_FETCH": (0, 5000, 0),
    "BEATS_RD_TEX_EXT": (0, 3000, 0),
}


@dataclass
class Mali:
    product: int
    core_mask: int = 0b11
    slices: int = 1
    l2_mask: int = 1
    params: dict = field(default_factory=dict)
    name: str = "G52"

    @property
    def is_v4(self):
        return self.product in (0x600, 0x620, 0x720)

    def blocks(self, kind):
        cores = [bit for bit in range(64) if self.core_mask >> bit & 1]
        if self.is_v4:
            return {"shader": [c for c in cores if c < 4], "tiler": [4], "l2": [5], "jm": [7]}[kind]
        slices = list(range(2, 2 + self.slices))
        shaders = [2 + self.slices + core for core in cores]
        return {"jm": [0], "tiler": [1], "l2": slices, "shader": shaders}[kind]

    @property
    def dump_blocks(self):
        if self.is_v4:
            return 8 * bin(self.l2_mask).count("1")
        return 2 + self.slices + self.core_mask.bit_length()

    def words(self, work):
        generation = 0 if self.product == 0x720 else 1 if self.product < 0x1000 else 2
        generation += self.product >= 0x9000
        for name, weights in work.items():
            kind, *places = MALI_WORDS[name]
            for block in self.blocks(kind) if places[generation] else ():
                yield ("word", block * 64 + places[generation], *weights)

    def facts(self, work=MALI_WORK):
        """Blocks that belong to no core hold rubbish."""
        params = {0: self.product, 2: self.core_mask, 4: self.l2_mask, 8: 0x07120206, 9: 2}
        params.update({11: (self.slices - 1) << 8 | 1, 13: 0x6000, **self.params})
        used = {b for kind in ("jm", "tiler", "l2", "shader") for b in self.blocks(kind)}
        unused = set(range(self.dump_blocks)) - used
        return [
            *strings("Panfrost", f"Mali-{self.name} (Panfrost)", "panfrost"),
            *PANFROST_GL,
            ("egl_node", NODE),
            ("unstable_ioctls", 1),
            ("dump_bytes", self.dump_blocks * 256),
            *(("param", number, value) for number, value in params.items()),
            *(("word", b * 64 + word, 77, 77, 77) for b in unused for word in range(64)),
            *self.words(work),
        ]


T720 = Mali(0x720, name="T720")
T860 = Mali(0x860, core_mask=0b1111, name="T860")
G52 = Mali(0x7212)
G57 = Mali(0x9093, core_mask=0b1101, slices=2, name="G57")

UINT, UINT64, PERCENTAGE = 0x1405, 0x8BC2, 0x8BC3


def monitor_groups(renderer):
    """Yields (most at once, [counter as monitors.tsv spells it])."""
    for line in Path(__file__).with_name("monitors.tsv").read_text().splitlines():
        if line.startswith(renderer + "\t"):
            _, _, capacity, counters = line.split("\t")
            yield int(capacity), counters.split()


def monitor_weights(name):
    """Light and heavy weights that differ from counter to counter."""
    return sum(name.encode()), 3 * sum(name.encode())


def monitor_facts(renderer, work=None):
    yield from [("vendor", "freedreno" if renderer.startswith("FD") else "Mesa")]
    yield from [("renderer", renderer), ("release", "Mesa 25.0.7")]
    yield from [("flushes", int("V3D" in renderer)), ("writes_32_bits", int("Vivante" in renderer))]
    yield ("extension", "GL_AMD_performance_monitor")
    yield ("slots_per_domain", 8 if renderer.startswith("NVC") else 4)
    for group, (capacity, counters) in enumerate(monitor_groups(renderer)):
        yield ("group", group, capacity)
        for number, counter in enumerate(counters):
            name, _, slots = counter.partition("/")
            kind = PERCENTAGE if name.endswith("%") else UINT64
            name = name.rstrip("%")
            cost = int(slots.endswith("B")), slots.rstrip("AB") or 0
            weights = (work or {}).get(name, monitor_weights(name))
            yield ("counter", group, number, name, kind, *cost, *weights)


def radeonsi_facts(renderer, blocks, work, digits=4):
    """`blocks` has each one's slots and instances, and `work` the weights of (block, selector).

    Only the selectors around those are listed. An instance counts more than the one before it.
    """
    yield from [("vendor", "AMD"), ("renderer", renderer), ("engines", 4)]
    yield ("extension", "GL_AMD_performance_monitor")
    groups = [
        (block, slots, "" if instances == 1 else instance, 1 + instance)
        for block, (slots, instances) in blocks.items()
        for instance in range(instances)
    ]
    for group, (block, slots, suffix, factor) in enumerate(groups):
        yield ("group", group, slots)
        for selector in sorted({s + step for _, s in work for step in (-1, 0, 1)}):
            weights = (factor * weight for weight in work.get((block, selector), (77, 77)))
            name = f"{block}{suffix}_{selector:0{digits}}"
            yield ("counter", group, selector, name, UINT64, 0, 0, *weights)
    yield ("group", len(groups), 5)
    yield ("counter", len(groups), 4, "GPIN_004", UINT, 0, 0)


def intel_facts(*sets):
    yield from [("vendor", "Intel"), ("renderer", "Mesa Intel(R) UHD Graphics 620 (KBL GT2)")]
    yield from [("extension", "GL_INTEL_performance_query")]
    yield from [("extension", "GL_AMD_performance_monitor")]
    yield from (("query", name) for name in ("Pipeline Statistics Registers", *sets))
    yield ("field", "GPU Core Clocks", "integer", 1000, 8000)
    yield ("field", "AVG GPU Core Frequency", "frequency", 1_100_000_000)
    yield ("field", "EU Stall", "float", 250, 6000)
    yield ("field", "GTI Read Throughput", "integer", 64, 5 << 32)
    yield ("field", "Rasterized Pixels", "integer", 4096, 4096)


@pytest.fixture(name="system")
def system_fixture(tmp_path, record, gpuframe):
    return System(tmp_path.resolve() / "system", record, gpuframe)
