// The chosen row's program: each stage's source, and what the driver's compiler said of it.
"use strict";

const STAGES = ["vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute"];

function sourceListing(stage, source) {
  const text = source.replace(/\r\n?/g, "\n").trimEnd();
  const numbers = text.split("\n").map((_, index) => index + 1).join("\n");
  return element("pre", { tabIndex: 0, role: "region", ariaLabel: `Source of the ${stage} shader` },
    element("span", { className: "numbers", ariaHidden: "true" }, numbers),
    element("code", {}, text));
}

/** One line for each binary that the driver made of the stage. */
function statistics({ stats, variant, at_draw }) {
  const remark = words.list([variant, at_draw && "compiled at a draw"]);
  return element("dl", { className: "figures" },
    terms(Object.entries(stats).map(([name, value]) => [name, words.exact(value)])),
    presentTerms([["variant", remark]]));
}

function stagePart(stage, lines) {
  const sources = new Set(lines.map((line) => line.source).filter((source) => typeof source === "string"));
  const compiled = lines.filter((line) => line.stats);
  return element("div", {},
    heading("h3", stage.replace("_", " "), !compiled.length && "the driver reported no statistics"),
    compiled.map(statistics),
    [...sources].map((source) => sourceListing(stage, source)));
}

/** Draws of one program leave its listings where they were scrolled to. */
function showShaders(section, row) {
  const program = `program-${section.summary.run}-${row?.program}`;
  if (byId("shaders").dataset.program === program) return;
  byId("shaders").dataset.program = program;
  if (!row?.program) return fillOrHide(byId("shaders"));
  const { lines = [], left_out = 0 } = readData(program) ?? {};
  const link = lines.find((line) => line.type === "program") ?? {};
  const stages = STAGES.map((stage) => [stage, lines.filter((line) => line.stage === stage)])
    .filter(([, ofStage]) => ofStage.length);
  const mayBeLost = left_out > 0 || (!stages.length && report.shader_lines_lost > 0);
  fillOrHide(byId("shaders"),
    element("div", { className: "bar" },
      heading("h2", words.list(["Program", row.program_label], " "), row.program),
      element("dl", { className: "figures" },
        presentTerms([["compiled in", words.ns(link.compile_ns)], ["linked in", words.ns(link.link_ns)]]))),
    mayBeLost && element("p", { className: "notice" },
      "Left out to bound this file: some of the log's shaders. gpuframe shaders has them all."),
    !mayBeLost && !stages.length && element("p", { className: "faint" },
      "The log has no shaders for this program. Record with GPUFRAME_SHADERS=1 for their source and statistics."),
    stages.length > 0 && element("div", { className: "stages" }, stages.map((pair) => stagePart(...pair))));
}
