// The report as tools/render/html/ wrote it. A frame's `place` is its index among those that were kept.
"use strict";

const readData = (id) => JSON.parse(byId(id)?.textContent ?? "null");
const report = readData("report");

const GROUPINGS = ["draw", "program", "pass", "label", "site"];
/** A group has a stall to show if it was measured on this much of its time. */
const LEAST_STALL_COVERAGE = 0.5;

/** The first index from 0 to `count` for which `isPast` holds. */
function bisect(count, isPast) {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

function percentile(sorted, ratio) {
  return sorted[Math.max(Math.ceil(ratio * sorted.length) - 1, 0)];
}

function stallOf(row) {
  const stall = row?.memory_stall;
  return isMeasured(stall?.ratio) && !(stall.coverage < LEAST_STALL_COVERAGE) ? stall : null;
}

let collator;

/** What was not measured comes last, whichever way the rest is sorted. */
function compareCells(a, b, sign) {
  if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
  return sign * (typeof a === "string" ? (collator ??= new Intl.Collator("en", { numeric: true })).compare(a, b) : a - b);
}

const workKey = ({ kind, id }) => `${kind} ${id ?? "00000000"}`;

/** The passes and draws of one measured frame. */
class Measured {
  #spans;

  constructor(shapes, { place, left_out, values }) {
    Object.assign(this, { shapes, place, left_out, values, count: values.length / 3 });
  }

  get spans() {
    const { shapes, values } = this;
    return (this.#spans ??= Array.from({ length: this.count }, (_, i) =>
      Object.assign({ gpu_ns: values[3 * i + 1], stall: values[3 * i + 2] }, shapes[values[3 * i]])));
  }
}

class Section {
  #sorted;
  #groups = {};
  #leftOut = new Map();

  constructor(index) {
    Object.assign(this, readData(`section-${index}`), { index });
    this.summary = report.sections[index];
    this.count = this.frames.number.length;
    this.timelines = this.timelines.map((timeline) => new Measured(this.shapes, timeline));
    this.hasDetail = /[pd]/.test(this.frames.detail);
    // A measured frame that froze counts among the undisturbed ones, less what measuring added.
    this.frames.freeze_ms.forEach((ms, place) => {
      if (ms === null || this.summary.disturbed || this.detailAt(place) === "none") return;
      this.frames.time_ms[place] -= this.valueAt("overhead_ms", place) ?? 0;
    });
    this.work = new Map(this.tables.draw.rows.map((row) => [workKey(row), row]));
    this.passes = new Map(this.tables.pass.rows.map((row) => [row.pass, row]));
    for (const stray of this.strays) stray.name += stray.stray === "opening" ? ", in the opening" : ", from another call site";
    if (this.summary.opening_frames) this.#addOpeningPasses();
    const rows = [this.strays, ...GROUPINGS.map((by) => this.tables[by].rows)].flat();
    this.stacks = new Map(rows.filter((row) => row.stack).map((row) => [row.site, row.stack]));
  }

  /** Whether a frame is in an opening that the whole run's rows leave out. */
  isOpening(frame) {
    return frame <= this.summary.opening_last;
  }

  /** An opening's passes have numbers like the scene's, but are others. */
  #addOpeningPasses() {
    const opening = this.timelines.filter(({ place }) => this.isOpening(this.frames.number[place]));
    for (const span of opening.flatMap(({ spans }) => spans).filter(({ kind }) => kind === "pass")) {
      span.row = this.groupOf({ pass: span.pass, stray: "opening" }, "pass");
      span.row.target = span;
    }
  }

  /** The row of a draw's group. One that the whole run lacks is made up, with no figures. */
  groupOf(draw, by) {
    const groups = (this.#groups[by] ??= new Map(this.tables[by].rows.map((row) => [groupKey(row, by), row])));
    const key = groupKey(draw, by);
    if (groups.has(key)) return groups.get(key);
    if (isRemainder(draw)) return groups.set(key, { kind: draw.kind, name: draw.name }).get(key);
    const calls = this.stacks?.get(draw.site)?.map((call) => call.function ?? placeOfCall(call));
    const name = { program: key, pass: `pass ${key}`, label: key, site: calls?.join(" < ") }[by] ?? `(no ${by})`;
    const group = { kind: by, name, [by]: draw[by], call: draw.kind === "op" ? draw.call : undefined, stray: draw.stray };
    return groups.set(key, group).get(key);
  }

  /** A frame's value in a column that is not charted, or null. */
  valueAt(key, place) {
    const column = this.frames[key];
    let start = 0;
    for (let i = 0; i < place; i++) {
      start = column.indexOf(",", start) + 1;
      if (!start) return null;
    }
    const value = parseFloat(column.slice(start, start + 20));
    return isMeasured(value) ? value : null;
  }

  detailAt(place) {
    return { n: "none", s: "none", p: "pass", d: "draw" }[this.frames.detail[place]];
  }

  /** Whether a frame counts towards frame times: where there are undisturbed ones, only they and freezes do. */
  isCounted(place) {
    const { detail, freeze_ms } = this.frames;
    if (this.summary.disturbed) return detail[place] !== "s" || !this.hasDetail;
    return detail[place] === "n" || isMeasured(freeze_ms[place]);
  }

  /** The place of a frame's number, or else of the next that was kept. */
  placeOf(number) {
    return Math.min(bisect(this.count, (i) => this.frames.number[i] >= number), this.count - 1);
  }

  /** The chart and the findings each ask about the same range. */
  sortedTimes(first, last) {
    if (this.#sorted?.first !== first || this.#sorted.last !== last) this.#sorted = { first, last, times: this.#sortTimes(first, last) };
    return this.#sorted.times;
  }

  #sortTimes(first, last) {
    const { time_ms, number } = this.frames;
    const times = new Float64Array(last - first + 1);
    let count = 0;
    for (let place = first; place <= last; place++) {
      const isStartUp = number[place] === 0 && last > first;
      if (isMeasured(time_ms[place]) && !isStartUp && this.isCounted(place)) times[count++] = time_ms[place];
    }
    return times.subarray(0, count).sort();
  }

  /** The options that make `gpuframe report` look at these frames only. */
  optionsFor(first, last) {
    const { number } = this.frames;
    const range = first === last ? number[first] : `${number[first]}-${number[last]}`;
    return `--context ${this.summary.context} --frames ${range}`;
  }

  timelineAfter(place) {
    return this.timelines.find((timeline) => timeline.place > place);
  }

  timelineBefore(place) {
    return this.timelines.findLast((timeline) => timeline.place < place);
  }

  /** The timelines with draws, if there are any. */
  get richestTimelines() {
    const withDraws = this.timelines.filter(({ place }) => this.detailAt(place) === "draw");
    return withDraws.length ? withDraws : [...this.timelines];
  }

  /** A frame's own timeline, or else the nearest one. */
  timelineFor(place) {
    const distance = (timeline) => Math.abs(timeline.place - place);
    return this.timelines.find((timeline) => timeline.place === place) ??
      this.richestTimelines.sort((a, b) => distance(a) - distance(b))[0];
  }

  /** Where to start: of the frames with nearly the most spans, the one of median GPU time. */
  typicalPlace() {
    const settled = this.richestTimelines.filter(({ place }) => this.frames.number[place] > 0);
    const most = Math.max(...settled.map(({ count }) => count));
    const places = settled.filter(({ count }) => count >= 0.8 * most).map(({ place }) => place);
    places.sort((a, b) => this.frames.gpu_ms[a] - this.frames.gpu_ms[b]);
    return percentile(places, 0.5) ?? this.timelines[0]?.place ?? this.count >> 1;
  }

  /** The row that sums up a span over the run. A run of draws has none. */
  rowOf(span) {
    if (span.kind === "pass") return span.row ?? this.passes.get(span.pass);
    if (span.stray !== undefined) return this.strays[span.stray];
    return span.draws ? undefined : this.work.get(workKey(span));
  }

  /** Stands for a span whose row is not in the page, so that its time still counts in a sum. */
  leftOutRow(span) {
    const key = span.kind === "pass" ? span.pass : workKey(span);
    return this.#leftOut.get(key) ?? this.#leftOut.set(key, { isLeftOut: true }).get(key);
  }

  /** The experiment's trials add up over the run; a counter's stall is the frame's own. */
  stallOfSpan(span) {
    const usual = stallOf(this.rowOf(span));
    const isPooled = report.trial_sources.includes(usual?.source);
    if (usual && (isPooled || !isMeasured(span.stall))) return { ...usual, isUsual: true };
    return isMeasured(span.stall) ? { ratio: span.stall, kind: span.stall_kind, lower_bound: span.lower_bound } : null;
  }
}
