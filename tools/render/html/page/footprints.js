// A frame's pictures, and what its draws' footprints add up to. Places are fractions of the target, from its upper left.
"use strict";

/** Each of a footprint's pixels has this much grey for each layer that the draw put there. */
const GREY_PER_LAYER = 16;
/** A map's scale ends at this percentile, so that a few dear pixels do not flatten the rest. */
const SCALE_PERCENTILE = 0.99;

/** Bytes are decoded with no address, so the page's policy can forbid all images. Null if they are no PNG. */
async function decodePng(base64) {
  try {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    return await createImageBitmap(new Blob([bytes], { type: "image/png" }), { colorSpaceConversion: "none" });
  } catch {
    return null;
  }
}

function layersOf(bitmap, width, height) {
  const pen = element("canvas", { width, height }).getContext("2d", { willReadFrequently: true });
  pen.imageSmoothingEnabled = false;
  pen.drawImage(bitmap, 0, 0, width, height);
  const { data } = pen.getImageData(0, 0, width, height);
  const layers = new Float32Array(width * height);
  for (let i = 0; i < layers.length; i++) layers[i] = data[4 * i] / GREY_PER_LAYER;
  return layers;
}

/** The window, or an offscreen pass's target, in one frame. */
class Target {
  footprints = [];

  constructor(take, { pass, width, height }) {
    Object.assign(this, { take, pass, width, height });
  }

  get name() {
    return this.pass === undefined ? "the frame" : `pass ${this.pass}, offscreen`;
  }

  /** Gives it a `bitmap`, if it has a picture, and each footprint its `grid` of layers. */
  decode() {
    return (this.decoding ??= (async () => {
      const [bitmap, ...masks] = await Promise.all([this.picture, ...this.footprints].map((line) => line?.png && decodePng(line.png)));
      const side = (key) => Math.min(masks.find(Boolean)?.[key] ?? 1, 1024);
      Object.assign(this, { bitmap, columns: side("width"), rows: side("height") });
      this.footprints.forEach((footprint, i) => (footprint.grid = masks[i] && layersOf(masks[i], this.columns, this.rows)));
      this.drawn = this.footprints.filter(({ grid }) => grid);
    })());
  }

  cellAt([x, y]) {
    return clamp(Math.floor(y * this.rows), 0, this.rows - 1) * this.columns + clamp(Math.floor(x * this.columns), 0, this.columns - 1);
  }

  /** The time that one layer of a draw took on one of the target's pixels. */
  pixelNs(footprint) {
    footprint.meanLayers ??= sum(footprint.grid) / footprint.grid.length;
    return footprint.ns / (footprint.meanLayers * this.width * this.height);
  }

  /** The footprints that cover a place, dearest there first. */
  footprintsAt(place) {
    const cell = this.cellAt(place);
    const cost = (footprint) => footprint.grid[cell] * this.pixelNs(footprint) || 0;
    return this.drawn.filter(({ grid }) => grid[cell] > 0).sort((a, b) => cost(b) - cost(a));
  }

  /**
   * Adds up each footprint's layers times its `weight`. A cell is NaN where no draw has a weight,
   * and `lacks` marks those where some draw has none.
   */
  map(weight, footprints = this.drawn) {
    const values = new Float32Array(this.columns * this.rows).fill(NaN);
    const lacks = new Uint8Array(values.length);
    for (const footprint of footprints) {
      const { grid } = footprint;
      const factor = weight(footprint);
      for (let i = 0; i < grid.length; i++) {
        if (grid[i] && isMeasured(factor)) values[i] = (values[i] || 0) + grid[i] * factor;
        else if (grid[i]) lacks[i] = 1;
      }
    }
    return { values, lacks, top: percentile(values.filter(isMeasured).sort(), SCALE_PERCENTILE) };
  }
}

/** The pictures of one frame. */
class Take {
  targets = [];

  constructor(section, { frame, lines }) {
    Object.assign(this, { frame, place: section.placeOf(frame) });
    const spans = section.timelines.find(({ place }) => section.frames.number[place] === frame)?.spans ?? [];
    const spansById = new Map(spans.filter(({ kind }) => kind === "draw").map((span) => [span.id, span]));
    for (const line of lines) {
      let target = this.targets.find(({ pass }) => pass === line.pass);
      if (!target) this.targets.push((target = new Target(this, line)));
      if (!target.width) Object.assign(target, { width: line.width, height: line.height });
      if (line.id === undefined) target.picture = line;
      else target.footprints.push({ ...line, target, ...Take.#drawOf(section, frame, line.id, spansById.get(line.id)) });
    }
    this.targets.sort((a, b) => (a.pass ?? -1) - (b.pass ?? -1));
    this.footprints = this.targets.flatMap(({ footprints }) => footprints);
  }

  /** Its time is this frame's own if the page has the timeline, as its pixels are. */
  static #drawOf(section, frame, id, span) {
    const row = span ? section.rowOf(span) : section.isOpening(frame) ? undefined : section.work.get(`draw ${id}`);
    const ownNs = Math.max(span?.gpu_ns - (section.summary.floor_ns ?? 0), 0);
    const stall = span ? section.stallOfSpan(span) : stallOf(row);
    return { row, stall, ns: isMeasured(ownNs) && !span.first_use ? ownNs : row?.gpu_ns / row?.per_frame };
  }
}
