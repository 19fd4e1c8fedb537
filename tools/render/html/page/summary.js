// The run, its contexts, and a context's figures over all its frames.
"use strict";

/** The list's bars are on a log scale, because one run's scenes can differ a thousandfold. */
const METER_DECADES = 3;

function numberOf({ run, context, surface }) {
  const hasSibling = report.sections.some((other) =>
    other.run === run && other.context === context && other.surface !== surface);
  const name = words.list([`Context ${context}`, hasSibling && `surface ${surface ?? 0}`]);
  return report.runs.length > 1 ? `${name} of run ${run}` : name;
}

function titleOf(summary) {
  return words.list([numberOf(summary), summary.name && report.sections.length > 1 && `(${summary.name})`], " ");
}

function showNotes() {
  fill(byId("notes"), report.notes.map((note) => element("li", {}, note)));
  byId("notes-panel").hidden = !report.notes.length;
  fillOrHide(byId("report-left-out"), words.list([
    !report.sections.length && "The log holds no whole frame.",
    report.sections_left_out > 0 &&
      `Left out to bound this file: ${words.plural(report.sections_left_out, "later context")}. ` +
      "--context N shows any of them.",
  ], " "));
}

class ContextList {
  constructor(choose) {
    const longest = report.sections[slowestSection()]?.median_ns;
    this.list = fill(byId("contexts"), report.sections.map((summary, index) => element("li",
      { role: "option", title: words.list([titleOf(summary), summary.top], "\n"), onclick: () => choose(index) },
      element("div", {},
        element("span", { className: "clip" }, summary.name ?? numberOf(summary)),
        element("small", { className: "clip" }, summary.name ? numberOf(summary) : words.plural(summary.frames, "frame")),
        words.ns(summary.median_ns) ?? element("span", { className: "faint" }, "not measured"),
        summary.disturbed && "*"),
      meter(1 + Math.log10(summary.median_ns / longest) / METER_DECADES))));
    onListKeys(this.list, (steps) => choose(clamp(this.index + steps, 0, report.sections.length - 1)));
    byId("contexts-panel").hidden = report.sections.length < 2;
  }

  show(index) {
    this.index = index;
    markChosen(this.list, index);
    scrollWithin(this.list, this.list.children[index]);
  }
}

/** As in the text report: the slowest, but a context of a frame or two is only set-up. */
function slowestSection() {
  const slowness = ({ frames, median_ns }) => (frames > 2 ? median_ns ?? 0 : -1);
  const all = report.sections.map(slowness);
  return all.indexOf(Math.max(...all));
}

function showRun(summary) {
  const command = report.runs.find(({ run }) => run === summary.run).line?.command;
  const commandLine = Array.isArray(command) ? command.join(" ") : "";
  const driver = words.list([summary.renderer, summary.gl_version, summary.winsys]);
  document.title = words.list(["gpuframe", commandLine], ": ");
  fill(byId("command"), commandLine).title = commandLine;
  fill(byId("driver"), driver).title = driver;
}

function showSlowFrames(section, chooseFrame) {
  const { slowest, slow_frames } = section.summary;
  const button = ({ frame, time_ns, cause, when, evidence }) => element("button",
    { title: words.list([when, evidence], ": "), onclick: () => chooseFrame(section.placeOf(frame)) },
    words.list([`frame ${frame}: ${words.ns(time_ns)}`, cause, when]));
  fill(byId("slow-frames"), slowest.length > 0 && [
    element("span", {}, words.plural(slow_frames, "slow frame"),
      slowest.length < slow_frames ? `, of which the slowest ${words.exact(slowest.length)}:` : ":"),
    slowest.map(button),
  ]);
}

function showSummary(section, chooseFrame) {
  const { summary } = section;
  showRun(summary);
  fill(byId("section-title"), titleOf(summary));
  fill(byId("section-figures"), terms([
    ["frames", words.exact(summary.frames)],
    ["median", words.ns(summary.median_ns)],
    ["p95", words.ns(summary.p95_ns)],
    ["p99", words.ns(summary.p99_ns)],
    ["GPU", words.ns(summary.gpu_ns)],
  ]), presentTerms([["spent measuring", words.percent(summary.overhead || null)]]));
  fillOrHide(byId("section-bound"), words.list([
    summary.evidence,
    summary.disturbed && "* Timing the draws disturbed every frame, so frame times include that cost.",
  ], " "));
  showSlowFrames(section, chooseFrame);

  const counters = [stallFacts(summary), counterFacts(summary, summary.units)].flat();
  fillOrHide(byId("section-counters"), counters.length > 0 &&
    [heading("h2", "Counters", "mean of a whole frame"), factList(counters)]);
}
