"""Describes Malis under Arm's kernel driver to the fake, without the product's tables."""

from dataclasses import dataclass

from fakes import MALI_WORDS, MALI_WORK, PANFROST_GL

TYPES = {"jm": 0, "tiler": 1, "l2": 2, "shader": 3}
FIRMWARE = 4


@dataclass
class KbaseMali:
    name: str
    gpu_id: int
    version: tuple
    core_mask: int = 0b11
    slices: int = 1
    bus_bits_log2: int = 7
    core_features: int = 0
    release: str = "v1.r38p1-01eac0"

    @property
    def architecture(self):
        return self.gpu_id >> (56 if self.gpu_id >> 32 else 28)

    @property
    def words(self):
        return 128 if self.architecture >= 11 else 64

    def blocks(self, kind):
        cores = [2 + self.slices + bit for bit in range(64) if self.core_mask >> bit & 1]
        return {"jm": [0], "tiler": [1], "l2": range(2, 2 + self.slices), "shader": cores}[kind]

    def word_facts(self, work):
        for name, weights in work.items():
            kind, _, midgard, bifrost, valhall = MALI_WORDS[name]
            word = valhall if self.architecture >= 9 else bifrost if self.architecture else midgard
            if name == "GPU_ACTIVE" and self.architecture >= 10:
                word = 4
            for block in self.blocks(kind) if word else ():
                yield ("word", block * self.words + word, *weights)

    def facts(self, work=MALI_WORK):
        """Holes in the core mask hold rubbish, and so does a firmware's block."""
        used = {block: number for kind, number in TYPES.items() for block in self.blocks(kind)}
        count = max(used) + 1 + (self.architecture >= 12)
        rubbish = set(range(count)) - set(used)
        if self.architecture >= 12:
            used[count - 1] = FIRMWARE
        properties = [
            (1, 4, self.gpu_id >> 16 & 0xFFFF),
            (2, 2, 0),
            (15, 1, self.slices),
            (25, 8, self.core_mask),
            (27, 8, 1),
            (29, 4, self.bus_bits_log2 << 24 | 0x120206),
            (30, 4, self.core_features),
            (55, 8 if self.gpu_id >> 32 else 4, self.gpu_id),
            (59, 4, 0x6000),
            (1000, 8, 77),
        ]
        return [
            ("vendor", "ARM"),
            ("renderer", f"Mali-{self.name}"),
            ("release", self.release),
            ("device", "/dev/mali0", "kbase"),
            *PANFROST_GL,
            ("kbase", *self.version),
            ("layout_version", 5),
            ("blocks", count, self.words),
            *(("property", *fields) for fields in properties),
            *(("block", number, block) for block, number in used.items()),
            *(("word", b * self.words + w, 77, 77, 77) for b in rubbish for w in range(self.words)),
            *self.word_facts(work),
        ]


G71 = KbaseMali("G71", 0x60A00000, (11, 13), core_mask=0xFF, slices=2)
G76 = KbaseMali("G76", 0x72110000, (11, 31), core_mask=0b111011, slices=4)
G610 = KbaseMali("G610", 0xA8670005, (1, 18), core_mask=0x50005, slices=4, bus_bits_log2=8)
