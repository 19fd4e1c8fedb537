// The chosen frame's figures, and the words around its timeline.
"use strict";

function frameFigures(section, place) {
  const { frames } = section;
  const unlessZero = (key) => words.ms(section.valueAt(key, place) || null);
  return [
    terms([
      ["time", words.ms(frames.time_ms[place])],
      ["GPU", words.ms(frames.gpu_ms[place])],
      ["CPU", words.ms(section.valueAt("cpu_ms", place))],
    ]),
    presentTerms([
      ["swap", unlessZero("swap_ms")],
      ["waits", unlessZero("sync_ms")],
      ["uploads", unlessZero("upload_ms")],
      ["compiles", unlessZero("compile_ms")],
      ["sleep", unlessZero("idle_ms")],
      ["frozen", words.ms(frames.freeze_ms[place] || null)],
      ["measuring", unlessZero("overhead_ms")],
      ["draws", words.exact(section.valueAt("draws", place))],
    ]),
  ];
}

function timelineCaption(section, place, timeline) {
  const { number } = section.frames;
  const isUndisturbed = section.detailAt(place) === "none";
  const lack = isUndisturbed ? "This frame's draws were not timed" : "This page has no timeline of this frame";
  if (!timeline) return `${lack}, and no frame here has a timeline.`;
  const untimed = timeline.spans.filter((span) => span.kind !== "pass" && !isMeasured(span.gpu_ns)).length;
  const floor = words.ns(section.summary.floor_ns);
  return [
    timeline.place !== place && [`${lack}. Shown is `, element("b", {}, `frame ${number[timeline.place]}`), ", nearby. "],
    section.detailAt(timeline.place) === "pass"
      ? "GPU time of each whole pass, end to end."
      : `GPU time of each draw, end to end${floor ? `; timing a draw alone adds about ${floor} to it` : ""}.`,
    untimed > 0 && ` Not timed, so not drawn: ${words.exact(untimed)}.`,
  ];
}

function timelinesLeftOut(section, place, timeline) {
  return [
    timeline?.left_out > 0 &&
      `Left out to bound this file: this frame's last ${words.exact(timeline.left_out)} draws and passes. `,
    section.timeline_stride > 1 && [
      `Left out to bound this file: only 1 in ${words.exact(section.timeline_stride)} of the measured frames has its timeline.`,
      section.detailAt(place) !== "none" && timeline?.place !== place &&
        [" For this one's, report again with ", element("code", {}, section.optionsFor(place, place))],
    ],
  ];
}

function showFrame(section, place, timeline, chooseFrame) {
  const number = section.frames.number[place];
  const slow = section.summary.slowest.find(({ frame }) => frame === number);
  fill(byId("frame-title"), `Frame ${number}`);
  fill(byId("frame-figures"), frameFigures(section, place));
  fill(byId("timeline-caption"),
    slow?.evidence && element("b", {}, `Slow${slow.when ? ` ${slow.when}` : ""}: ${slow.evidence}. `),
    timelineCaption(section, place, timeline));
  fillOrHide(byId("timeline-left-out"), timelinesLeftOut(section, place, timeline));
  const neighbours = { previous: section.timelineBefore(place), next: section.timelineAfter(place) };
  for (const [side, neighbour] of Object.entries(neighbours)) {
    offer(byId(`measured-${side}`), neighbour && (() => chooseFrame(neighbour.place)));
  }
}
