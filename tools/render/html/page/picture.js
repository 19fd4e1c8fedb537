// The frame's picture, with the chosen row's pixels marked, or a map of what its heavy draws cost where.
"use strict";

/** The scale brightens as it rises, so it reads without colour vision too. */
const HEAT_STOPS = [[48, 18, 110], [190, 50, 110], [250, 140, 30], [255, 250, 160]];
const MARK_COLOUR = [0, 235, 255];
const CURSOR_STEP = 1 / 40;

const perPixel = (ns) => `${withUnit(ns, 1000, [" ns", " µs", " ms", " s"])} a pixel`;
const MAPS = {
  picture: { title: "Picture" },
  time: { title: "Time", weight: (footprint) => footprint.target.pixelNs(footprint), top: (ns) => ns, show: perPixel },
  stalls: {
    title: "Stalls", show: perPixel, lack: "hatched: stalls not measured",
    weight: (footprint) => footprint.target.pixelNs(footprint) * footprint.stall?.ratio,
    // On a scale of their own, the slightest stalls would glow.
    top: (ns, target) => Math.max(ns || 0, target.map(MAPS.time.weight).top / 4),
  },
  overdraw: { title: "Overdraw", weight: () => 1, top: (layers) => Math.max(Math.ceil(layers), 4), show: (layers) => `${layers} layers` },
};

/** A canvas of a target's grid. `colourAt(cell, x, y)` gives [red, green, blue, alpha], or nothing. */
function gridImage({ columns, rows }, colourAt) {
  const image = new ImageData(columns, rows);
  for (let cell = 0; cell < columns * rows; cell++) {
    const colour = colourAt(cell, cell % columns, Math.floor(cell / columns));
    if (colour) image.data.set(colour, 4 * cell);
  }
  const canvas = element("canvas", { width: columns, height: rows });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

/** Outlines what the footprints cover. `dimming` darkens the rest. */
function markImage(target, footprints, dimming) {
  const { values } = target.map(() => 1, footprints);
  const { columns, rows } = target;
  const isIn = (x, y) => x >= 0 && x < columns && y >= 0 && y < rows && values[y * columns + x] > 0;
  return gridImage(target, (cell, x, y) => {
    if (!isIn(x, y)) return [0, 0, 0, dimming];
    const isEdge = !(isIn(x - 1, y) && isIn(x + 1, y) && isIn(x, y - 1) && isIn(x, y + 1));
    return isEdge && [...MARK_COLOUR, 255];
  });
}

function heatImage(target, { values, lacks }, top) {
  const scale = Array.from({ length: 256 }, (_, level) => [...blend(HEAT_STOPS, level / 255), 215]);
  return gridImage(target, (cell, x, y) => {
    if (lacks[cell] && (x + y) % 6 === 0) return [255, 255, 255, 110];
    return isMeasured(values[cell]) ? scale[Math.round(255 * clamp(values[cell] / top || 0, 0, 1))] : [0, 0, 0, 130];
  });
}

class PictureView {
  map = "picture";

  constructor(chooseRow) {
    this.chooseRow = chooseRow;
    this.canvas = byId("picture");
    fill(byId("maps"), Object.entries(MAPS).map(([map, { title }]) =>
      element("button", { id: `map-${map}`, onclick: () => this.chooseMap(map) }, title)));
    byId("picture-frame").onchange = ({ target }) => this.choose(this.bestTarget(this.takes[target.selectedIndex]));
    byId("picture-target").onchange = ({ target }) => this.choose(this.target.take.targets[target.selectedIndex]);
    this.canvas.onclick = ({ offsetX, offsetY }) => this.point([offsetX / this.canvas.clientWidth, offsetY / this.canvas.clientHeight]);
    const step = (...moves) => this.point((this.cursor ?? [0.5, 0.5]).map((at, i) => clamp(at + moves[i] * CURSOR_STEP, 0, 1)));
    onKeys(this.canvas, {
      ArrowLeft: () => step(-1, 0),
      ArrowRight: () => step(1, 0),
      ArrowUp: () => step(0, -1),
      ArrowDown: () => step(0, 1),
      Enter: () => step(0, 0),
    });
  }

  /** The place of the frame that is shown, if any. */
  get place() {
    return this.target?.take.place;
  }

  /** A scope must follow. */
  show(section) {
    const { takes = [], left_out = 0 } = readData(`pictures-${section.index}`) ?? {};
    Object.assign(this, { section, takes: takes.map((take) => new Take(section, take)), target: undefined, draws: new Set() });
    fill(byId("picture-frame"), this.takes.map(({ frame }) => element("option", {}, `frame ${frame}`)));
    fillOrHide(byId("pictures-left-out"), left_out > 0 &&
      `Left out to bound this file: the pictures of ${words.plural(left_out, "frame")}. --frames shows any of them.`);
    byId("picture-panel").hidden = !takes.length && !left_out;
    byId("picture-box").hidden = !takes.length;
  }

  /** Starts with the frame of the scope whose footprints hold most of its time. */
  showScope(scope) {
    this.scope = scope;
    const within = this.takes.filter(({ place }) => !(place < scope.first || place > scope.last));
    const weight = ({ footprints }) => sum(footprints.map(({ row }) => row && scope.figures(row).share));
    const distance = ({ place }) => Math.max(scope.first - place, place - scope.last);
    this.isOutside = !within.length;
    this.eligible = within.length ? within.sort((a, b) => weight(b) - weight(a))
      : [...this.takes].sort((a, b) => distance(a) - distance(b)).slice(0, 1);
    if (!this.eligible.includes(this.target?.take)) this.choose(this.bestTarget(this.eligible[0]));
  }

  showFrame(place) {
    const distance = (take) => Math.abs(take.place - place);
    const [nearest] = [...this.eligible].sort((a, b) => distance(a) - distance(b));
    if (nearest !== this.target?.take) this.choose(this.bestTarget(nearest));
  }

  /** Goes to a picture that has the row, if this one does not. */
  showRow(row) {
    if (!this.target) return;
    Object.assign(this, { row, draws: new Set(row && this.scope.members(row)) });
    const isOfRow = (footprint) => this.draws.has(footprint.row) && footprint.has_pixels;
    const take = [this.target.take, ...this.eligible].find(({ footprints }) => footprints.some(isOfRow));
    this.choose(!take || this.target.footprints.some(isOfRow) ? this.target : this.bestTarget(take));
  }

  bestTarget(take) {
    const marked = take?.footprints.filter(({ row }) => this.draws.has(row)).sort((a, b) => b.ns - a.ns);
    return marked?.[0]?.target ?? take?.targets[0];
  }

  choose(target) {
    if (target !== this.target) this.cursor = undefined;
    this.target = target;
    this.repaint();
  }

  chooseMap(map) {
    this.map = map;
    this.repaint();
  }

  async point(cursor) {
    const { target } = this;
    await target.decode();
    this.cursor = cursor;
    const dearest = target.footprintsAt(cursor).find(({ row }) => row);
    if (dearest) this.chooseRow(dearest.row, "draw");
    else this.repaint();
  }

  /** Pictures are decoded in the background, so only the latest call paints. */
  async repaint() {
    const { target } = this;
    if (!target) return;
    const turn = (this.turn = Symbol());
    byId("picture-panel").ariaBusy = "true";
    await target.decode();
    if (turn !== this.turn || target !== this.target) return;
    const marked = target.drawn.filter(({ row }) => this.draws.has(row));
    this.showControls(target);
    this.paint(target, marked);
    fill(byId("picture-caption"), this.caption(target, marked));
    redraw(byId("picture-draws"), () => fill(byId("picture-draws"), this.cursorItems(target)));
    byId("picture-panel").ariaBusy = "false";
  }

  showControls(target) {
    const { take } = target;
    byId("picture-frame").selectedIndex = this.takes.indexOf(take);
    fill(byId("picture-target"), take.targets.map((each) => element("option", { selected: each === target }, each.name)));
    byId("picture-target").hidden = take.targets.length < 2 && target.pass === undefined;
    for (const map of Object.keys(MAPS)) byId(`map-${map}`).ariaPressed = String(map === this.map);
  }

  paint(target, marked) {
    const { canvas } = this;
    const { weight, top: topOf, show, lack } = MAPS[this.map];
    const aspect = clamp(target.width / target.height || 4 / 3, 1 / 8, 8);
    const [width, height] = [Math.round(640 * Math.min(aspect, 1)), Math.round(640 / Math.max(aspect, 1))];
    Object.assign(canvas, { width, height }).style.setProperty("--aspect", width / height);
    const pen = canvas.getContext("2d");
    const lay = (image) => pen.drawImage(image, 0, 0, width, height);
    pen.fillStyle = "#555";
    pen.fillRect(0, 0, width, height);
    pen.filter = weight ? "grayscale(1)" : "none";
    if (target.bitmap) lay(target.bitmap);
    pen.filter = "none";
    const map = weight && target.map(weight);
    const top = map && topOf(map.top, target);
    if (map) lay(heatImage(target, map, top));
    if (marked.some(({ has_pixels }) => has_pixels)) lay(markImage(target, marked, map ? 0 : 120));
    if (this.cursor) this.paintCursor(pen, this.cursor[0] * width, this.cursor[1] * height);
    fillOrHide(byId("map-legend"), map && [
      top > 0 && isMeasured(map.top) && element("span", {}, "0 ", element("span", { className: "scale heat" }), ` ${show(top)} or more`),
      map.lacks.includes(1) && element("span", {}, lack ?? "hatched: not timed"),
    ]);
  }

  paintCursor(pen, x, y) {
    for (const [strokeStyle, lineWidth] of [["#000", 5], ["#fff", 2]]) {
      Object.assign(pen, { strokeStyle, lineWidth });
      pen.stroke(new Path2D(`M${x - 14} ${y}h9m10 0h9M${x} ${y - 14}v9m0 10v9`));
    }
  }

  caption(target, marked) {
    const share = words.percent(sum(target.drawn.map(({ row }) => row && this.scope.figures(row).share)) || null);
    return words.list([
      this.isOutside && "This range has no picture; this is the nearest.",
      !target.bitmap && `No picture: ${target.picture?.skipped ?? "the log has none that can be read"}.`,
      this.map === "picture" ? this.markWords(target, marked)
        : `It adds up ${words.plural(target.drawn.length, "heavy draw")}${share ? `, with ${share} of the GPU time` : ""}; the rest is grey.`,
    ], " ");
  }

  markWords(target, marked) {
    if (!this.row) return "";
    if (marked.length > 1) return `Marked: ${marked.length} heavy draws of ${this.row.name}.`;
    const footprint = marked[0] ?? target.footprints.find(({ row }) => this.draws.has(row));
    if (!footprint) return "Nothing is marked: the chosen row has no heavy draw in this picture.";
    if (!footprint.grid) return `Nothing is marked: ${footprint.skipped ?? "its footprint cannot be read"}.`;
    if (!footprint.has_pixels) return "Nothing is marked: the chosen draw covers no pixel here.";
    return words.list([
      `Marked: ${shortName(footprint.row)}, on ${words.percent(footprint.coverage)} of the pixels`,
      footprint.layers >= 1.05 && `${footprint.layers.toFixed(1)} layers deep`,
      footprint.unoccluded && "hidden ones included",
    ]) + ".";
  }

  cursorItems(target) {
    if (!this.cursor) return element("li", { className: "faint" }, "Click the picture for the draws at that spot.");
    const item = ({ row, id }) => element("li", { ariaCurrent: String(row === this.row) },
      element("span", { className: "share" }, (row && words.percent(this.scope.figures(row).share)) ?? "–"), " ",
      row ? linkButton(`at ${id}`, row.name, () => this.chooseRow(row, "draw")) : `draw ${id}`);
    const footprints = target.footprintsAt(this.cursor);
    return footprints.length ? footprints.map(item) : element("li", { className: "faint" }, "No heavy draw is at that spot.");
  }
}
