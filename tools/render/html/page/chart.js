// Frame times over the run. A brushed range fills the chart, and the strip below shows where it is.
"use strict";

const AXIS_PX = 52;
const CHART_TOP_PX = 8;
const CHART_BOTTOM_PX = 22;
/** The scale stops at this multiple of p90, so that hitches do not flatten the rest. */
const HEADROOM = 2.5;

/** Sums up the frames of each column of pixels, so that painting does not grow with the run. */
function columnsOf(section, first, last, pixels) {
  const { time_ms, gpu_ms } = section.frames;
  const frames = last - first + 1;
  const count = Math.min(frames, Math.floor(pixels));
  return Array.from({ length: count }, (_, index) => {
    const start = first + Math.floor((index * frames) / count);
    const end = first + Math.floor(((index + 1) * frames) / count);
    let sum = 0, counted = 0, gpuSum = 0, gpuCounted = 0, peak = NaN, measured = NaN;
    for (let place = start; place < end; place++) {
      const ms = time_ms[place];
      if (isMeasured(gpu_ms[place])) {
        gpuSum += gpu_ms[place];
        gpuCounted++;
      }
      if (!isMeasured(ms)) continue;
      if (section.isCounted(place)) {
        peak = peak > ms ? peak : ms;
        sum += ms;
        counted++;
      } else {
        measured = measured > ms ? measured : ms;
      }
    }
    return { start, end, peak, measured, mean: sum / counted, gpu: gpuSum / gpuCounted };
  });
}

function scaleTop(section, first, last) {
  const times = section.sortedTimes(first, last);
  const highest = section.frames.time_ms.slice(first, last + 1).reduce((a, b) => Math.max(a, b), 0);
  return Math.min(1.05 * highest, HEADROOM * percentile(times, 0.9) || Infinity) || 1;
}

/** Bars of one stretch of frames, on a plot. */
class Bars {
  constructor(section, first, last) {
    Object.assign(this, { section, first, last, topMs: scaleTop(section, first, last) });
  }

  paint(pen, plot, top, bottom) {
    Object.assign(plot, { low: this.first, high: this.last + 1 });
    if (this.width !== plot.width) this.columns = columnsOf(this.section, this.first, this.last, plot.width - AXIS_PX);
    this.width = plot.width;
    this.yOf = (ms) => bottom - Math.min(ms / this.topMs, 1) * (bottom - top);
    for (const [key, colour] of [["measured", "measured"], ["peak", "peak"], ["mean", "frame"]]) {
      this.paintEach(pen, plot, colour, (column) => [this.yOf(column[key]), bottom - this.yOf(column[key])]);
    }
  }

  /** `extent` gives a column's y and height. A canvas ignores those that are NaN. */
  paintEach(pen, plot, colour, extent) {
    pen.fillStyle = themeColour(colour);
    for (const column of this.columns) {
      const left = Math.round(plot.xOf(column.start));
      const width = Math.round(plot.xOf(column.end)) - left;
      const [y, height] = extent(column);
      pen.fillRect(left, y, width - (width > 4), height);
    }
  }
}

class FrameChart {
  constructor(chooseFrame, chooseRange) {
    Object.assign(this, { chooseFrame, chooseRange });
    const brush = (from, to) => this.brush(Math.floor(from), Math.ceil(to) - 1);
    this.plot = new Plot(byId("chart"), AXIS_PX, {
      paint: (pen) => this.paint(pen),
      pick: (value) => chooseFrame(this.placeAt(value)),
      hover: (value) => this.describe(value),
      brush,
    });
    this.overview = new Plot(byId("overview"), AXIS_PX, {
      paint: (pen) => this.paintOverview(pen),
      pick: (value) => chooseFrame(Math.min(Math.floor(value), this.section.count - 1)),
      brush,
    });
    this.listen();
  }

  listen() {
    const step = (places) => this.chooseFrame(clamp(this.place + places, 0, this.section.count - 1));
    const page = () => Math.ceil((this.last - this.first + 1) / 10);
    const visit = (timeline) => timeline && this.chooseFrame(timeline.place);
    onKeys(this.plot.canvas, {
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      PageUp: () => step(-page()),
      PageDown: () => step(page()),
      Home: () => step(this.first - this.place),
      End: () => step(this.last - this.place),
      "[": () => visit(this.section.timelineBefore(this.place)),
      "]": () => visit(this.section.timelineAfter(this.place)),
      "+": () => this.zoom(0.5),
      "=": () => this.zoom(0.5),
      "-": () => this.zoom(2),
      Escape: () => this.brush(0, Infinity),
    });
    byId("range-first").onchange = ({ target }) => this.startAt(target.valueAsNumber);
    byId("range-last").onchange = ({ target }) => this.endAt(target.valueAsNumber);
  }

  /** What was typed holds. If it passes the range's other end, that goes to the end of the run. */
  startAt(number) {
    const first = Number.isNaN(number) ? 0 : this.section.placeOf(number);
    this.brush(first, first > this.last ? Infinity : this.last);
  }

  endAt(number) {
    const { count, frames } = this.section;
    const last = Math.max(bisect(count, (place) => frames.number[place] > number) - 1, 0);
    this.brush(last < this.first ? 0 : this.first, last);
  }

  show(section) {
    Object.assign(this, { section, whole: new Bars(section, 0, section.count - 1) });
    Object.assign(this.plot.canvas, {
      ariaValueMin: section.frames.number[0],
      ariaValueMax: section.frames.number.at(-1),
    });
    byId("gpu-key").hidden = !section.frames.gpu_ms.length;
    fillOrHide(byId("frames-left-out"), section.frame_stride > 1 &&
      `Left out to bound this file: of every ${section.frame_stride} frames the chart has only the ` +
      "slowest. The figures above cover them all, and --frames shows a range in full.");
    this.setRange(0, section.count - 1);
  }

  /** A column of several frames stands for its slowest, which is what one sees of it. */
  placeAt(value) {
    const { columns } = this.bars;
    const { start, end } = columns.find((column) => value < column.end) ?? columns.at(-1);
    const weight = (place) => (this.section.isCounted(place) && this.section.frames.time_ms[place]) || 0;
    let slowest = start;
    for (let place = start; place < end; place++) slowest = weight(place) > weight(slowest) ? place : slowest;
    return slowest;
  }

  wordsFor(place) {
    const { number, time_ms } = this.section.frames;
    return `Frame ${number[place]}: ${words.ms(time_ms[place]) ?? "not measured"}`;
  }

  describe(value) {
    this.plot.canvas.title = value === undefined ? "" : this.wordsFor(this.placeAt(value));
  }

  brush(first, last) {
    first = clamp(first, 0, this.section.count - 1);
    this.setRange(first, clamp(last, first, this.section.count - 1));
    this.chooseFrame(clamp(this.place, this.first, this.last));
  }

  zoom(factor) {
    this.centre(Math.ceil((this.last - this.first + 1) * factor));
    this.repaint();
  }

  /** Shows `count` frames around the chosen one. */
  centre(count) {
    count = Math.min(count, this.section.count);
    const first = clamp(this.place - (count >> 1), 0, this.section.count - count);
    this.setRange(first, first + count - 1);
  }

  setRange(first, last) {
    const isWhole = last - first + 1 === this.section.count;
    Object.assign(this, { first, last, bars: isWhole ? this.whole : new Bars(this.section, first, last) });
    byId("range-first").value = this.section.frames.number[first];
    byId("range-last").value = this.section.frames.number[last];
    offer(byId("range-reset"), !isWhole && (() => this.brush(0, Infinity)));
    fillOrHide(byId("range-figures"), !isWhole && [
      this.rangeFigures(), " For a report of it alone, use ",
      element("code", {}, this.section.optionsFor(first, last)),
    ]);
    this.chooseRange(isWhole ? null : [first, last]);
  }

  rangeFigures() {
    const times = this.section.sortedTimes(this.first, this.last);
    if (!times.length) return "This range has no undisturbed frame.";
    const slowest = `slowest ${words.ms(times.at(-1))}.`;
    // Percentiles of the frames that thinning kept would be too high.
    if (this.section.frame_stride > 1) return `In this range: ${slowest}`;
    const frames = words.plural(times.length, this.section.summary.disturbed ? "frame" : "undisturbed frame");
    const [median, p95] = [0.5, 0.95].map((ratio) => words.ms(percentile(times, ratio)));
    return `In this range: ${frames}, median ${median}, p95 ${p95}, ${slowest}`;
  }

  showFrame(place) {
    this.place = place;
    if (place < this.first || place > this.last) this.centre(this.last - this.first + 1);
    Object.assign(this.plot.canvas, {
      ariaValueNow: this.section.frames.number[place],
      ariaValueText: this.wordsFor(place),
    });
    this.repaint();
  }

  repaint() {
    this.plot.repaint();
    this.overview.repaint();
  }

  paint(pen) {
    const { plot, bars } = this;
    const bottom = plot.height - CHART_BOTTOM_PX;
    bars.paint(pen, plot, CHART_TOP_PX, bottom);
    bars.paintEach(pen, plot, "gpu", ({ gpu }) => [gpu <= bars.topMs ? bars.yOf(gpu) - 1 : NaN, 2]);
    bars.paintEach(pen, plot, "slow", ({ peak }) => [peak > bars.topMs ? CHART_TOP_PX - 5 : NaN, 4]);
    byId("clipped-key").hidden = !bars.columns.some(({ peak }) => peak > bars.topMs);
    byId("peak-key").hidden = bars.columns.length > this.last - this.first;
    this.paintAxes(pen, bottom);
    this.paintMarks(pen, bottom);
  }

  paintAxes(pen, bottom) {
    const { plot, bars, section } = this;
    const { number } = section.frames;
    const [line, faint] = ["line", "faint"].map(themeColour);
    pen.globalCompositeOperation = "destination-over";
    for (const ms of ticks(0, bars.topMs, bottom / 28)) {
      pen.fillStyle = line;
      pen.fillRect(AXIS_PX, Math.round(bars.yOf(ms)), plot.width, 1);
      Object.assign(pen, { fillStyle: faint, textAlign: "right" });
      pen.fillText(`${Number(ms.toPrecision(3))} ms`, AXIS_PX - 6, bars.yOf(ms));
    }
    pen.globalCompositeOperation = "source-over";
    let free = 0;
    for (const tick of ticks(number[this.first], number[this.last], plot.width / 90, 1)) {
      const place = section.placeOf(tick);
      const x = plot.xOf(place + 0.5);
      if (x < free) continue;
      plot.labelBelow(pen, String(section.frame_stride > 1 ? tick : number[place]), x);
      free = x + 50;
    }
  }

  /** A notch under each frame that has a timeline, and a needle on the chosen one. */
  paintMarks(pen, bottom) {
    pen.fillStyle = themeColour("faint");
    for (const { place } of this.section.timelines) {
      if (place >= this.first && place <= this.last) pen.fillRect(this.plot.xOf(place + 0.5) - 0.5, bottom + 2, 1, 4);
    }
    const x = this.plot.xOf(this.place + 0.5);
    pen.fillStyle = themeColour("ink");
    pen.fillRect(x - 0.5, 0, 1, bottom + 7);
    pen.fill(new Path2D(`M${x - 5} 0h10l-5 7z`));
  }

  paintOverview(pen) {
    const { overview, whole } = this;
    whole.paint(pen, overview, 0, overview.height);
    Object.assign(pen, { fillStyle: themeColour("faint"), textAlign: "right" });
    pen.fillText("run", AXIS_PX - 6, overview.height / 2);
    const left = overview.xOf(this.first);
    if (this.bars !== whole) overview.highlight(pen, left, Math.max(overview.xOf(this.last + 1), left + 2));
  }
}
