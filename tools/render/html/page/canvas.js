// What the charts share: a sharp canvas with a horizontal scale, dragging, ticks and colours.
"use strict";

const LEAST_DRAG_PX = 4;
const FONT = "11px system-ui, sans-serif";

const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

const STALL_STOPS = [0, 50, 100].map((stop) =>
  themeColour(`stall-${stop}`).match(/\w\w/g).map((hex) => parseInt(hex, 16)));

/** The [red, green, blue] at `ratio` of the way through evenly spaced stops. */
function blend(stops, ratio) {
  const position = clamp(ratio, 0, 1) * (stops.length - 1);
  const stop = Math.min(Math.floor(position), stops.length - 2);
  const [from, to] = stops.slice(stop);
  return from.map((level, i) => Math.round(level + (to[i] - level) * (position - stop)));
}

const stallColour = (ratio) => `rgb(${blend(STALL_STOPS, ratio)})`;

/** Round values from `low` to `high`, about `wanted` of them and at least `leastStep` apart. */
function ticks(low, high, wanted, leastStep = 0) {
  const rough = Math.max((high - low) / Math.max(wanted, 1), leastStep);
  if (!(rough > 0)) return [];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/**
 * A canvas whose width, less a margin on the left, shows the values from `low` to `high`.
 * `paint(pen)` draws it. `pick(value, y)`, `brush(from, to)` and `hover(value, y)` hear the pointer;
 * `hover` gets no value when it leaves.
 */
class Plot {
  low = 0;
  high = 1;

  constructor(canvas, margin, handlers) {
    Object.assign(this, { canvas, margin, handlers });
    new ResizeObserver(() => this.repaint()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.repaint());
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.release(event));
    canvas.addEventListener("pointercancel", () => this.endDrag());
    canvas.addEventListener("pointerleave", () => handlers.hover?.());
  }

  xOf(value) {
    return this.margin + ((value - this.low) / (this.high - this.low)) * (this.width - this.margin);
  }

  valueAt(x) {
    return this.low + clamp((x - this.margin) / (this.width - this.margin), 0, 1) * (this.high - this.low);
  }

  press(event) {
    if (event.button !== 0) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.drag = [event.offsetX, event.offsetX];
  }

  move(event) {
    if (!this.drag) return this.handlers.hover?.(this.valueAt(event.offsetX), event.offsetY);
    this.drag[1] = event.offsetX;
    this.repaint();
  }

  release(event) {
    if (!this.drag) return;
    const [left, right] = [this.drag[0], event.offsetX].sort((a, b) => a - b);
    this.endDrag();
    if (right - left < LEAST_DRAG_PX) this.handlers.pick(this.valueAt(event.offsetX), event.offsetY);
    else this.handlers.brush(this.valueAt(left), this.valueAt(right));
  }

  endDrag() {
    this.drag = null;
    this.repaint();
  }

  repaint() {
    const { canvas } = this;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    if (this.width <= this.margin) return;
    canvas.width = Math.round(this.width * devicePixelRatio);
    canvas.height = Math.round(this.height * devicePixelRatio);
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: FONT, textBaseline: "middle" });
    this.handlers.paint(pen);
    if (this.drag) this.highlight(pen, ...this.drag);
  }

  highlight(pen, left, right) {
    pen.fillStyle = `${themeColour("accent")}38`;
    pen.fillRect(left, 0, right - left, this.height);
  }

  /** Writes a tick's text along the bottom, within the canvas. */
  labelBelow(pen, text, x) {
    const half = pen.measureText(text).width / 2;
    Object.assign(pen, { fillStyle: themeColour("faint"), textAlign: "center" });
    pen.fillText(text, clamp(x, half, this.width - half), this.height - 6);
  }
}
