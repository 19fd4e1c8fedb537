"""Each driver's way of reporting statistics, through a fake compiler."""

from shaders.logs import binaries, fragment, program_with

BIFROST = {"instructions": 41, "tuples": 26, "clauses": 6, "cycles": 1.25, "arith": 0.958333,
           "texture": 0.5, "vary": 0.125, "ldst": 0, "threads": 2, "preloads": 4, "loops": 1,
           "spills": 3, "fills": 7}
VALHALL = {"instructions": 50, "cycles": 0.75, "fma": 0.3125, "cvt": 0.5, "sfu": 0.25,
           "vary": 0.375, "texture": 0.125, "ls": 0, "threads": 2, "loops": 0, "spills": 0,
           "fills": 0}
MIDGARD = {"instructions": 14, "bundles": 8, "quadwords": 12, "registers": 3, "threads": 4,
           "loops": 0, "spills": 1, "fills": 2}
NEW_PANFROST = {"code_size": 448, "spill_cost": 9, "registers_used": 20, "uniforms_used": 6}
INTEL = {"instructions": 33, "loops": 1, "cycles": 1204, "spills": 2, "fills": 5, "sends": 4}
RADEONSI = {"sgprs": 16, "vgprs": 24, "code_size": 312, "lds": 0, "scratch": 0, "max_waves": 10,
            "spilled_sgprs": 1, "spilled_vgprs": 2, "privmem_vgprs": 0}
RADEONSI_TEXT = ("Shader Stats: SGPRS: 16 VGPRS: 24 Code Size: 312 LDS: 0 Scratch: 0 Max Waves: 10 "
                 "Spilled SGPRs: 1 Spilled VGPRs: 2 PrivMem VGPRs: 0 ")

# A message, and the stage, variant and statistics in it. A dollar sign is a newline.
MESSAGES = [
    ("MESA_SHADER_FRAGMENT shader: 14 inst, 8 bundles, 12 quadwords, 3 registers, 4 threads, "
     "0 loops, 1:2 spills:fills", "fragment", None, MIDGARD),
    ("MESA_SHADER_VERTEX shader: 14 inst, 8 bundles, 3 registers, 4 threads, 12 quadwords, "
     "0 loops, 1:2 spills:fills", "vertex", None, MIDGARD),
    ("MESA_SHADER_POSITION shader: 41 inst, 26 tuples, 6 clauses, 1.250000 cycles, 0.958333 arith, "
     "0.500000 texture, 0.125000 vary, 0.000000 ldst, 28 quadwords, 2 threads, 4 preloads, "
     "1 loops, 3:7 spills:fills", "vertex", "position", {**BIFROST, "quadwords": 28}),
    ("MESA_SHADER_FRAGMENT shader: 41 instrs, 26 tuples, 6 clauses, 1.250000 cycles, "
     "0.958333 arith, 0.500000 t, 0.000000 ldst, 0.125000 v, 4 preloads, 2 threads, 448 code size, "
     "1 loops, 3:7 spills:fills, 9 spill cost, 20 registers used, 6 uniforms used",
     "fragment", None, {**BIFROST, **NEW_PANFROST}),
    ("MESA_SHADER_VARYING shader: 50 inst, 0.750000 cycles, 0.312500 fma, 0.500000 cvt, "
     "0.250000 sfu, 0.375000 v, 0.125000 t, 0.000000 ls, 32 quadwords, 2 threads, 0 loops, "
     "0:0 spills:fills", "vertex", "varying", {**VALHALL, "quadwords": 32}),
    ("MESA_SHADER_FRAGMENT shader: 50 instrs, 0.750000 cycles, 0.312500 fma, 0.500000 cvt, "
     "0.250000 sfu, 0.375000 v, 0.125000 t, 0.000000 ls, 448 code size, 2 threads, 0 loops, "
     "0:0 spills:fills, 9 spill cost, 20 registers used, 6 uniforms used",
     "fragment", None, {**VALHALL, **NEW_PANFROST}),
    # As a host with a German locale makes the driver print it.
    ("MESA_SHADER_FRAGMENT shader: 5 inst, 1,250000 cycles, 2 threads",
     "fragment", None, {"instructions": 5, "cycles": 1.25, "threads": 2}),
    ("FS SIMD16 shader: 33 inst, 1 loops, 1204 cycles, 2:5 spills:fills, 4 sends, scheduled with "
     "mode top-down, Promoted 3 constants, compacted 528 to 400 bytes.$",
     "fragment", "simd16", INTEL),
    ("VS vec4 shader: 33 inst, 1 loops, 1204 cycles, 2:5 spills:fills, 4 sends, "
     "compacted 528 to 400 bytes.$", "vertex", "vec4", INTEL),
    ("type: 4, local: 16, shared: 0, gpr: 6, inst: 19, bytes: 176, cached: 904", "fragment", None,
     {"local": 16, "shared": 0, "gpr": 6, "instructions": 19, "bytes": 176}),
    ("type: 0, local: 0, shared: 0, gpr: 9, inst: 11, loops: 2, bytes: 88", "vertex", None,
     {"local": 0, "shared": 0, "gpr": 9, "instructions": 11, "loops": 2, "bytes": 88}),
    (RADEONSI_TEXT + "DivergentLoop: 0, InlineUniforms: 0, ParamExports: 2, (VS, W64)",
     "vertex", None,
     {**RADEONSI, "divergentloop": 0, "inlineuniforms": 0, "paramexports": 2, "wave_size": 64}),
    (RADEONSI_TEXT + "PSOutputs: 1 (PS, W32)", "fragment", None,
     {**RADEONSI, "psoutputs": 1, "wave_size": 32}),
    ("BVERT shader: 30 inst, 12 nops, 18 non-nops, 4 cat0, 1 (ss), 2 (sy), -1 waves, 0 loops$",
     "vertex", "binning", {"instructions": 30, "nops": 12, "non-nops": 18, "cat0": 4, "(ss)": 1,
                           "(sy)": 2, "waves": -1, "loops": 0}),
    ("MESA_SHADER_VERTEX_BIN shader: 22 inst, 4 threads, 7 max-temps, 0:0 spills:fills, "
     "23 inst-and-stalls", "vertex", "binning",
     {"instructions": 22, "threads": 4, "max-temps": 7, "spills": 0, "fills": 0,
      "inst-and-stalls": 23}),
    ("FRAG shader: 9 instructions, 3 temps, 4 immediates, 0 loops$", "fragment", None,
     {"instructions": 9, "temps": 3, "immediates": 4, "loops": 0}),
]

NOT_STATISTICS = [
    "Shader Disassembly Begin",
    "s_mov_b32 s0, 0 ; shader: 3 inst",
    "FS compile failed: shader: too large",
    "PAN_SHADER_BLEND shader: 4 inst, 2 bundles",
    "FS shader: ",
    "FS shader: many inst",
    "FS",
    "type: 9, inst: 3",
    "type: x",
    RADEONSI_TEXT,
    "GS shader: 3 inst",  # of a stage that the program lacks
]


def test_every_format_is_read_by_name(scene):
    run = scene("programs", 0, *(fragment(f"link {text}") for text, *_ in MESSAGES), driver="fake")
    for text, stage, variant, stats in MESSAGES:
        assert binaries(run, program_with(run, text)) == [(stage, variant, False, stats)]


def test_other_messages_give_no_statistics(scene):
    comments = [f"link {text}" for text in [*NOT_STATISTICS, "FS shader: 7 inst"]]
    run = scene("programs", 0, fragment(*comments), driver="fake")
    assert binaries(run) == [("fragment", None, False, {"instructions": 7})]


def test_both_spellings_of_a_split_vertex_shader_match(scene):
    halves = [fragment("link MESA_SHADER_POSITION shader: 9 inst",
                       f"link MESA_SHADER_{second} shader: 3 inst")
              for second in ("VARYING", "VERTEX")]
    assert binaries(scene("programs", 0, *halves, driver="fake")) == 2 * [
        ("vertex", "position", False, {"instructions": 9}),
        ("vertex", "varying", False, {"instructions": 3})]


def test_oversized_reports_are_cut_and_losses_counted(scene):
    fields = ", ".join(f"{i} n{i}{'x' * 40}" for i in range(60))
    flood = [f"link VS shader: {i} inst" for i in range(40)]
    run = scene("programs", 0, fragment(f"link FS shader: {fields}", *flood), driver="fake")
    (_, _, _, stats), *rest = binaries(run)
    assert list(stats.values()) == list(range(48))
    assert len(rest) + run.of("end")[0]["dropped"] == len(flood)
