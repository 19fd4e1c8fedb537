// The ranking: a scope's rows in any grouping, sorted by any column.
"use strict";

const ROWS_AT_A_TIME = 100;

function shareCell(share, figures) {
  const text = words.percent(share);
  return text && [figures.in_floor && "~", text, element("span", { className: "track" }, meter(share))];
}

function stallCell(row) {
  const stall = row.memory_stall;
  if (!stallOf(row)) return stall?.skipped && element("span", { className: "faint", title: `Not measured: ${words.skipped(stall)}` }, "–");
  const swatch = element("span", { className: "swatch" });
  swatch.style.background = stallColour(stall.ratio);
  const title = words.list([words.stallKind(stall), stallParts(stall), isRough(stall) && "rough; a longer run firms it up"], ": ");
  return element("span", { title }, swatch, words.stall(stall));
}

class RankingTable {
  by = report.by;
  counter = report.sort;
  sort = { key: new Map([["time", "share"], ["stall", "stall"]]).get(report.sort) ?? "counter", sign: -1 };

  constructor(chooseRow) {
    this.chooseRow = (row) => chooseRow(row, this.by);
    fill(byId("grouping"), GROUPINGS.map((by) => element("option", {}, by)));
    byId("grouping").onchange = ({ target }) => {
      this.by = target.value;
      this.rankFromTop();
      this.chooseRow(this.rows[0]);
    };
    byId("counter").onchange = ({ target }) => {
      this.counter = target.value;
      this.rank();
    };
    byId("filter").oninput = () => this.rankFromTop();
    byId("more-rows").onclick = () => {
      this.limit += ROWS_AT_A_TIME;
      this.paint();
    };
    onListKeys(byId("rows"), (steps) =>
      this.chooseRow(this.rows[clamp(this.rows.indexOf(this.row) + steps, 0, this.rows.length - 1)]));
  }

  get view() {
    return { by: this.by, sort: this.sort, counter: this.counter, filter: byId("filter").value };
  }

  restore({ filter, ...choices }) {
    Object.assign(this, choices);
    byId("filter").value = filter;
    this.rank();
  }

  /** A scope must follow. */
  show(section) {
    Object.assign(this, { section, row: undefined, limit: ROWS_AT_A_TIME });
    const names = [...new Set(section.tables.draw.rows.concat(section.tables.pass.rows)
      .flatMap((row) => Object.keys(row.counters ?? {})))];
    this.counter = [this.counter, "fragments", ...names].find((name) => names.includes(name));
    if (this.counter === undefined && this.sort.key === "counter") this.sort = { key: "share", sign: -1 };
    fillOrHide(byId("counter"), names.map((name) => element("option", { value: name }, name)));
    byId("filter").value = "";
    byId("table-box").scrollTop = 0;
  }

  showScope(scope) {
    this.scope = scope;
    fill(byId("table-scope"), scope.title);
    this.rank();
  }

  /** Brings a row into view, changing the grouping or the filter if that takes it. */
  reveal(row, by) {
    const isFilteredOut = row && !this.matches(row);
    if (isFilteredOut) byId("filter").value = "";
    if (by !== this.by || isFilteredOut) {
      this.by = by;
      this.rankFromTop();
    }
    const index = this.rows.indexOf(row);
    if (index >= this.limit) {
      this.limit = index + ROWS_AT_A_TIME;
      this.paint();
    }
    if (index >= 0) scrollWithin(byId("table-box"), byId("rows").children[index], byId("columns").offsetHeight);
  }

  showRow(row) {
    this.row = row;
    markChosen(byId("rows"), this.rows.indexOf(row));
  }

  /** The time that --sort stall ranks by. */
  stalledNs(row) {
    const { ns, ratio } = row.memory_stall ?? {};
    const { gpu_ns } = this.scope.figures(row);
    const stalledNs = (ns / row.gpu_ns || ratio) * gpu_ns;
    return isMeasured(stalledNs) ? stalledNs : undefined;
  }

  columns() {
    const { counter, scope, by } = this;
    const unit = this.section.summary.units[counter];
    const figure = (key) => (row) => (isMeasured(scope.figures(row)[key]) ? scope.figures(row)[key] : undefined);
    const stalledNs = (row) => this.stalledNs(row);
    return [
      { key: "name", title: by, isText: true, value: (row) => row.name },
      {
        key: "share", title: "share", hint: "Of the GPU time. ~ marks draws too cheap to rank.",
        value: figure("share"), show: (share, row) => shareCell(share, scope.figures(row)),
      },
      { key: "time", title: "per frame", hint: "GPU time", value: figure("gpu_ns"), show: words.ns },
      {
        key: "stall", title: "stall", hint: "The part of its time spent waiting for memory; ~ marks a rough one. Sorts by the time stalled.",
        value: stalledNs, show: (ns, row) => [stallCell(row) || "–", this.sort.key === "stall" && ns > 0 && stallOf(row) && element("small", {}, " ", words.ns(ns))],
      },
      { key: "bound", title: "bound", hint: "What takes most of its time: waiting for memory, geometry (vertices and triangles) or shading (fragments)", isText: true, value: (row) => row.bound },
      by !== "draw" && { key: "draws", title: "draws", hint: "Per frame", value: figure("per_frame"), show: words.count },
      counter !== undefined && {
        key: "counter", title: counter, hint: `${counter}, per frame`,
        value: (row) => row.counters?.[counter], show: (value) => words.amount(value, unit),
      },
    ].filter(Boolean);
  }

  /** Whether it has every word of the filter. */
  matches(row) {
    const wanted = byId("filter").value.toLowerCase().match(/\S+/g);
    if (!wanted) return true;
    const calls = this.section.stacks.get(row.site) ?? [];
    const texts = [row.name, row.id, row.program, row.bound, ...calls.flatMap((call) => [call.function, call.file])];
    const text = words.list(texts, "\n").toLowerCase();
    return wanted.every((word) => text.includes(word));
  }

  rankFromTop() {
    this.limit = ROWS_AT_A_TIME;
    this.rank();
    byId("table-box").scrollTop = 0;
  }

  rank() {
    const { left_out } = this.section.tables[this.by];
    const columns = this.columns();
    const [, , time] = columns;
    const sorted = columns.find(({ key }) => key === this.sort.key) ?? time;
    this.rows = this.scope.rows(this.by).filter((row) => this.matches(row)).sort((a, b) =>
      compareCells(sorted.value(a), sorted.value(b), this.sort.sign) || compareCells(time.value(a), time.value(b), -1));
    byId("grouping").value = this.by;
    byId("counter").value = this.counter ?? "";
    redraw(byId("columns"), () => fill(byId("columns"), columns.map((column) => this.headingOf(column))));
    fillOrHide(byId("rows-left-out"), left_out > 0 &&
      `Left out by --top or to bound this file: the ${words.plural(left_out, "lowest-ranked row")}.`);
    this.paint();
  }

  headingOf({ key, title, hint, isText }) {
    const isSorted = key === this.sort.key;
    const onclick = () => {
      this.sort = { key, sign: isSorted ? -this.sort.sign : isText ? 1 : -1 };
      this.rankFromTop();
    };
    const ariaSort = isSorted ? (this.sort.sign > 0 ? "ascending" : "descending") : null;
    return element("th", { scope: "col", className: isText ? "text" : "", ariaSort },
      element("button", { id: `sort-${key}`, title: hint ?? "", onclick }, title));
  }

  paint() {
    const columns = this.columns();
    const rows = this.rows.slice(0, this.limit);
    const hadFocus = byId("rows").contains(document.activeElement);
    const isLastClick = document.activeElement === byId("more-rows") && rows.length === this.rows.length;
    const { scrollTop } = byId("table-box");
    fill(byId("rows"), rows.map((row) =>
      element("tr", { onclick: () => this.chooseRow(row) }, columns.map((column) => this.cellOf(column, row)))));
    markChosen(byId("rows"), rows.indexOf(this.row), hadFocus || isLastClick);
    byId("table-box").scrollTop = scrollTop;
    byId("more-rows").hidden = rows.length === this.rows.length;
    fill(byId("row-count"), this.countWords(rows.length));
  }

  countWords(shown) {
    const { scope, by } = this;
    if (!scope.rows(by).length) return `No ${by === "pass" ? "pass" : "draw"} was measured in these frames.`;
    const count = `${words.exact(shown)} of ${words.plural(this.rows.length, "row")}`;
    if (!(scope instanceof FrameRange)) return `${count}. A dash is not measured.`;
    const frames = (by === "pass" && scope.passFrames.length) || scope.drawFrames.length;
    return `${count}, timed in ${words.plural(frames, "frame")}. Stall, bound and counters are of the whole run.`;
  }

  cellOf({ key, isText, value, show = (text) => text }, row) {
    const content = show(value(row), row);
    const className = words.list([isText && "text", key === "name" && "name", !content && "faint"], " ");
    return element("td", { className, title: content ? (isText ? content : "") : "not measured" }, content ?? "–");
  }
}
