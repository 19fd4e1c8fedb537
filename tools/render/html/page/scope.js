// The frames that the table and the findings are about: the whole run, or a range of it.
"use strict";

/** These follow tools/analysis/profile/: the cheapest draws cannot be told from the floor. */
const TINY_FLOORS = 4;
const LEAST_OWN_FLOORS = 0.01;
/** A few frames are noisy, so their floor stays within this factor of the whole run's. */
const FLOOR_LEEWAY = 2;
const FLOOR_STEPS = 4096;
const ONE_OFF_FACTOR = 2;
const UNMEASURED = { kind: "unmeasured", name: "other draws, so far timed only in batches" };

const sum = (values) => values.reduce((total, value) => total + (value || 0), 0);
const median = (values) => percentile(Float64Array.from(values).sort(), 0.5);
const totalOf = (estimates) => sum([...estimates.values()].map(({ gpu_ns }) => gpu_ns));
const isRemainder = ({ kind }) => kind === "unmeasured" || kind === "pooled";

/** What a group and its draws have in common, and the name of a group that the whole run lacks. */
const GROUP_KEYS = {
  program: (row) => row.program ?? (row.kind === "draw" ? undefined : row.call),
  pass: (row) => `${row.pass}${row.stray === "opening" ? " in the opening" : ""}`,
  label: (row) => row.label,
  site: (row) => row.site,
};
const groupKey = (row, by) => (isRemainder(row) ? row.kind : GROUP_KEYS[by](row));

/** A line's time is used only if the draw has none better: alone, not on first use, with no trial. */
function trustIn(span, frame) {
  if (span.shared) return 0;
  return span.first_use || frame === 0 ? 1 : span.trial ? 2 : 3;
}

/** Work that was seen once, and took far more than a usual frame has of the like, is no part of one. */
function markOneOffs(tallies, runs) {
  if (runs.length < 3) return;
  const once = tallies.filter(({ count }) => count === 1);
  const hiddenNs = runs.map(({ ns }) => ns);
  for (const { earlier, ns } of once) hiddenNs[earlier] += ns ?? 0;
  const usualNs = median(hiddenNs);
  for (const tally of once) tally.isOneOff = tally.ns > ONE_OFF_FACTOR * usualNs;
}

class WholeRun {
  title = "whole run";

  constructor(section) {
    this.section = section;
  }

  rows(by) {
    return this.section.tables[by].rows;
  }

  /** A row's `gpu_ns`, `share`, `per_frame` and `in_floor`. */
  figures(row) {
    return row;
  }

  /** The draws of a group, heaviest first. A draw is its own. */
  members(row) {
    if (!Object.hasOwn(GROUP_KEYS, row.kind)) return [row];
    const key = groupKey(row, row.kind);
    return this.rows("draw").filter((draw) => groupKey(draw, row.kind) === key)
      .sort((a, b) => compareCells(this.figures(a).gpu_ns, this.figures(b).gpu_ns, -1));
  }
}

/** Estimated from the range's timelines. */
class FrameRange extends WholeRun {
  #figures = new Map();
  #rows = {};

  constructor(section, first, last) {
    super(section);
    const { number } = section.frames;
    Object.assign(this, { first, last, title: `frames ${number[first]} to ${number[last]}` });
    const timelines = section.timelines.filter(({ place }) => place >= first && place <= last);
    this.drawFrames = timelines.filter(({ spans }) => spans.some(({ kind }) => kind !== "pass"));
    this.passFrames = timelines.filter(({ place }) => section.detailAt(place) === "pass");
    this.#rows.draw = this.#rank(this.#estimateDraws());
  }

  rows(by) {
    return (this.#rows[by] ??= this.#rank(by === "pass" && this.passFrames.length ? this.#wholePasses() : this.#groups(by)));
  }

  figures(row) {
    return this.#figures.get(row) ?? {};
  }

  #rank(estimates) {
    const totalNs = totalOf(estimates);
    estimates.forEach((figures, row) => this.#figures.set(row, { ...figures, share: figures.gpu_ns / totalNs }));
    return [...estimates.keys()].filter((row) => !row.isLeftOut)
      .sort((a, b) => compareCells(this.figures(a).gpu_ns, this.figures(b).gpu_ns, -1));
  }

  /** Each row's occurrences and best times, and for each frame its runs of draws. */
  #tallyDraws() {
    const tallies = new Map();
    const runs = this.drawFrames.map(({ place, spans }, earlier) => {
      const run = { count: 0, ns: 0, draws: 0, unnamed: 0 };
      for (const span of spans.filter(({ draws, kind }) => draws && kind !== "pass")) {
        run.unnamed += span.draws;
        if (isMeasured(span.gpu_ns)) Object.assign(run, { count: run.count + 1, ns: run.ns + span.gpu_ns, draws: run.draws + span.draws });
      }
      for (const span of spans.filter(({ draws, kind }) => !draws && kind !== "pass")) {
        const row = this.section.rowOf(span) ?? this.section.leftOutRow(span);
        const tally = tallies.get(row) ?? tallies.set(row, { count: 0, trust: 0, times: [], earlier }).get(row);
        const count = Math.min(span.stands_for ?? 1, earlier + 1);
        const trust = isMeasured(span.gpu_ns) ? trustIn(span, this.section.frames.number[place]) : -1;
        tally.count += count;
        run.unnamed -= count - 1;
        if (trust > tally.trust) Object.assign(tally, { trust, times: [] });
        if (trust === tally.trust) tally.times.push(span.gpu_ns);
      }
      return run;
    });
    tallies.forEach((tally) => (tally.ns = median(tally.times)));
    markOneOffs([...tallies.values()], runs);
    return { tallies, runs };
  }

  /** Where whole frames were timed, the floor is what leaves their time, and the draws are fitted to it. */
  #estimateDraws() {
    const tally = this.#tallyDraws();
    const usualNs = this.section.summary.floor_ns ?? 0;
    const wholeNs = median(this.passFrames.map(({ place }) => this.section.frames.gpu_ms[place]).filter(isMeasured)) * NS_PER_MS;
    if (!this.section.summary.isolated || !wholeNs) return this.#drawsAbove(usualNs, tally);
    const floorAt = (step) => usualNs * FLOOR_LEEWAY ** (2 * step / FLOOR_STEPS - 1);
    const step = bisect(FLOOR_STEPS, (i) => totalOf(this.#drawsAbove(floorAt(i), tally)) <= wholeNs);
    const estimates = this.#drawsAbove(floorAt(step), tally);
    const fit = wholeNs / totalOf(estimates);
    estimates.forEach((figures) => (figures.gpu_ns &&= figures.gpu_ns * fit));
    return estimates;
  }

  #drawsAbove(floorNs, { tallies, runs }) {
    const estimates = new Map();
    const add = (row, count, ownNs, in_floor) => {
      const per_frame = count / this.drawFrames.length;
      estimates.set(row, { per_frame, in_floor, gpu_ns: isMeasured(ownNs) ? per_frame * ownNs : undefined });
    };
    tallies.forEach(({ count, trust, times, ns, isOneOff }, row) => {
      if (isOneOff) estimates.set(row, { per_frame: 0, once_ns: ns });
      else if (row.in_floor && ns < TINY_FLOORS * floorNs) add(row, count, row.gpu_ns / row.per_frame, true);
      else add(row, count, trust ? Math.max(ns - floorNs, LEAST_OWN_FLOORS * floorNs) : ns, times.length > 0 && !trust);
    });
    const unnamed = sum(runs.map((run) => run.unnamed));
    if (unnamed > 0 && 2 * runs.filter((run) => run.unnamed > 0).length >= runs.length) {
      const row = this.section.tables.draw.rows.find(({ kind }) => kind === "unmeasured") ?? UNMEASURED;
      add(row, unnamed, median(runs.filter(({ draws }) => draws).map(({ ns, count, draws }) => Math.max(ns - count * floorNs, 0) / draws)));
    }
    return estimates;
  }

  #groups(by) {
    const estimates = new Map();
    for (const draw of this.#rows.draw) {
      const group = this.section.groupOf(draw, by);
      const { gpu_ns, per_frame } = this.figures(draw);
      const figures = estimates.get(group) ?? estimates.set(group, { per_frame: 0 }).get(group);
      figures.per_frame += per_frame;
      if (isMeasured(gpu_ns)) figures.gpu_ns = (figures.gpu_ns ?? 0) + gpu_ns;
    }
    return estimates;
  }

  #wholePasses() {
    const spans = new Map();
    for (const span of this.passFrames.flatMap((timeline) => timeline.spans)) {
      const row = span.kind === "pass" && isMeasured(span.gpu_ns) && (this.section.rowOf(span) ?? this.section.leftOutRow(span));
      if (row) (spans.get(row) ?? spans.set(row, []).get(row)).push(span);
    }
    return new Map([...spans].map(([row, all]) => [row, {
      gpu_ns: (median(all.map(({ gpu_ns }) => gpu_ns)) * all.length) / this.passFrames.length,
      per_frame: all.at(-1).draws,
    }]));
  }
}
