// One frame's passes and draws, laid end to end by their GPU time and coloured by their stalls.
"use strict";

const LANES = [{ name: "passes", top: 2, height: 26 }, { name: "draws", top: 31, height: 42 }];
const [PASS_LANE, DRAW_LANE] = LANES.keys();
const LEAST_LABEL_PX = 22;
const LEAST_VIEW_NS = 10;

/** Gives each span a `start` and an `end`. One that was not timed gets no width. */
function layOut(spans) {
  const lanes = LANES.map(() => []);
  const passes = new Map();
  for (const span of spans) {
    if (!passes.has(span.pass)) passes.set(span.pass, { work: [] });
    if (span.kind === "pass") passes.get(span.pass).span = span;
    else passes.get(span.pass).work.push(span);
  }
  let now = 0;
  for (const { span, work } of passes.values()) {
    const start = now;
    for (const one of work) lanes[DRAW_LANE].push({ span: one, start: now, end: (now += one.gpu_ns ?? 0) });
    now = Math.max(now, start + (span?.gpu_ns ?? 0));
    if (span) lanes[PASS_LANE].push({ span, start, end: now });
  }
  return { lanes, totalNs: now };
}

function hatching(pen, colour) {
  const tile = element("canvas", { width: 6, height: 6 });
  const tilePen = tile.getContext("2d");
  tilePen.strokeStyle = colour;
  tilePen.stroke(new Path2D("M0 6L6 0M-1 1L1 -1M5 7L7 5"));
  return pen.createPattern(tile, "repeat");
}

class Timeline {
  constructor(chooseRow) {
    this.chooseRow = chooseRow;
    this.plot = new Plot(byId("timeline"), AXIS_PX, {
      paint: (pen) => this.paint(pen),
      pick: (ns, y) => this.choose(this.boxAt(ns, y)),
      hover: (ns, y) => this.describe((ns !== undefined && this.boxAt(ns, y)) || this.box),
      brush: (from, to) => this.view(from, to - from),
    });
    onKeys(this.plot.canvas, {
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.step(-Infinity),
      End: () => this.step(Infinity),
      ArrowUp: () => this.enterLane(PASS_LANE),
      ArrowDown: () => this.enterLane(DRAW_LANE),
      "+": () => this.zoom(0.5),
      "=": () => this.zoom(0.5),
      "-": () => this.zoom(2),
      Escape: () => this.zoom(Infinity),
    });
    this.plot.canvas.ondblclick = () => this.zoom(Infinity);
  }

  show(section, timeline) {
    if (section === this.section && timeline === this.timeline) return;
    Object.assign(this, { section, timeline }, layOut(timeline?.spans ?? []));
    byId("timeline-box").hidden = !timeline;
    Object.assign(this.plot, { low: 0, high: Math.max(this.totalNs, LEAST_VIEW_NS) });
    this.box = undefined;
    this.showRow(this.row);
  }

  /** Marks a row's span, if this frame has one. */
  showRow(row) {
    this.row = row;
    if (!this.section) return;
    const isOfRow = (box) => box && this.section.rowOf(box.span) === row;
    if (!isOfRow(this.box)) this.box = row && this.lanes.flat().find(isOfRow);
    this.describe(this.box);
    this.plot.repaint();
  }

  choose(box) {
    if (!box) return;
    this.box = box;
    const { low, high } = this.plot;
    if (box.end < low || box.start > high) this.zoom(1);
    this.chooseRow(this.section.rowOf(box.span), box.span.kind === "pass" ? "pass" : "draw");
  }

  boxAt(ns, y) {
    const lane = this.lanes[y < LANES[DRAW_LANE].top ? PASS_LANE : DRAW_LANE];
    const box = lane[bisect(lane.length, (i) => lane[i].end > ns)];
    return box?.start <= ns ? box : undefined;
  }

  step(steps) {
    const lane = this.lanes.find((boxes) => boxes.includes(this.box)) ?? this.lanes.findLast((boxes) => boxes.length);
    if (lane) this.choose(lane[clamp(lane.indexOf(this.box) + steps, 0, lane.length - 1)]);
  }

  enterLane(index) {
    const lane = this.lanes[index];
    if (!lane.includes(this.box)) this.choose(lane.find(({ span }) => span.pass === this.box?.span.pass) ?? lane[0]);
  }

  zoom(factor) {
    const { low, high } = this.plot;
    const middle = this.box ? (this.box.start + this.box.end) / 2 : (low + high) / 2;
    const length = Math.min((high - low) * factor, this.totalNs);
    this.view(middle - length / 2, length);
  }

  view(start, length) {
    length = Math.max(length, LEAST_VIEW_NS);
    this.plot.low = Math.max(Math.min(start, this.totalNs - length), 0);
    this.plot.high = this.plot.low + length;
    this.plot.repaint();
  }

  nameOf(span) {
    if (span.kind === "pass") return words.list([`pass ${span.pass}`, words.target(span)], ": ");
    if (span.draws) return `${words.exact(span.draws)} draws measured as one`;
    // A draw's place differs from frame to frame, and it goes by its usual one everywhere.
    return this.section.rowOf(span)?.name ?? span.call ?? span.kind;
  }

  describe(box) {
    if (!box) return fill(byId("span-readout"));
    const { span } = box;
    const stall = this.section.stallOfSpan(span);
    fill(byId("span-readout"), element("b", {}, element("bdi", {}, this.nameOf(span))), " · ", words.list([
      words.ns(span.gpu_ns) ?? "time not measured",
      stall ? `${words.stall(stall)} ${words.stallKind(stall)}${stall.isUsual ? " over the run" : ""}`
        : words.list(["stalls not measured", words.skipped(this.section.rowOf(span)?.memory_stall)], ": "),
      stall && stallParts(stall),
      span.shared && "an equal part of a batch's time",
      span.first_use && "first use, so a compile may be in it",
      span.trial && "a stall test warmed the caches, so it may be low",
    ], " · "));
  }

  paint(pen) {
    const { plot } = this;
    const colours = { ink: themeColour("ink"), edge: themeColour("measured") };
    Object.assign(colours, { unmeasured: hatching(pen, colours.edge), partly: hatching(pen, "#0003") });
    LANES.forEach((lane, index) => {
      Object.assign(pen, { fillStyle: themeColour("faint"), textAlign: "right" });
      pen.fillText(lane.name, AXIS_PX - 6, lane.top + lane.height / 2);
      pen.textAlign = "left";
      if (!this.lanes[index].length) pen.fillText("not measured in this frame", AXIS_PX, lane.top + lane.height / 2);
      for (const box of this.lanes[index]) this.paintBox(pen, box, lane, colours);
      if (this.lanes[index].includes(this.box)) this.paintChoice(pen, lane, colours);
    });
    for (const ns of this.totalNs ? ticks(plot.low, plot.high, plot.width / 110, 1) : []) {
      const text = ns >= NS_PER_MS / 10 ? `${ns / NS_PER_MS} ms` : `${ns / 1000} µs`;
      plot.labelBelow(pen, ns ? text : "0", plot.xOf(ns));
    }
  }

  /** A box's left edge and width on the canvas. The width is negative if it is out of view. */
  extentOf(box) {
    const left = Math.max(this.plot.xOf(box.start), AXIS_PX);
    return [left, Math.min(this.plot.xOf(box.end), this.plot.width) - left];
  }

  paintBox(pen, box, { top, height }, colours) {
    const [left, width] = this.extentOf(box);
    if (width <= 0) return;
    const stall = this.section.stallOfSpan(box.span);
    const inner = width - (width > 3);
    pen.fillStyle = stall ? stallColour(stall.ratio) : width > 3 ? colours.unmeasured : colours.edge;
    pen.fillRect(left, top, inner, height);
    pen.fillStyle = colours.partly;
    if (stall?.lower_bound) pen.fillRect(left, top, inner, height);
    if (!stall && width > 3) {
      Object.assign(pen, { strokeStyle: colours.edge, lineWidth: 1 });
      pen.strokeRect(left + 0.5, top + 0.5, inner - 1, height - 1);
    }
    if (width < LEAST_LABEL_PX) return;
    pen.save();
    pen.clip(new Path2D(`M${left} ${top}h${inner - 3}v${height}H${left}z`));
    pen.fillStyle = !stall ? colours.ink : stall.ratio > 0.72 ? "#fff" : "#111";
    // Half a number would read as another number.
    const fits = (text) => pen.measureText(text).width < inner - 7;
    const name = this.nameOf(box.span);
    const label = [name, shortName({ name }), name.match(/#\d+|^pass \d+/)?.[0] ?? ""].find(fits);
    const lines = [label, [words.ns(box.span.gpu_ns)].find(fits)].slice(0, Math.floor(height / 20));
    lines.forEach((line, i) => pen.fillText(line ?? "", left + 4, top + 14 + 15 * i));
    pen.restore();
  }

  paintChoice(pen, { top, height }, colours) {
    const [left, width] = this.extentOf(this.box);
    Object.assign(pen, { strokeStyle: colours.ink, lineWidth: 2 });
    if (width >= 0) pen.strokeRect(left, top, Math.max(width - 1, 1), height);
  }
}
