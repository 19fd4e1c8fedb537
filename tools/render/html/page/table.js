// The ranking: a section's rows in any grouping, sorted by any column.
"use strict";

const ROWS_AT_A_TIME = 100;
const collator = new Intl.Collator("en", { numeric: true });

function shareCell(share, row) {
  const text = words.percent(share);
  return text && [row.in_floor && "~", text, element("span", { className: "track" }, meter(share))];
}

function stallCell(ratio, row) {
  const stall = row.memory_stall;
  if (!isMeasured(ratio)) return stall?.skipped && element("span", { className: "faint", title: `Not measured: ${words.skipped(stall)}` }, "–");
  const swatch = element("span", { className: "swatch" });
  swatch.style.background = stallColour(ratio);
  return element("span", { title: words.list([words.stallKind(stall), stallParts(stall)], ": ") }, swatch, words.stall(stall));
}

/** What was not measured comes last, whichever way the rest is sorted. */
function compareCells(a, b, sign) {
  if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
  return sign * (typeof a === "string" ? collator.compare(a, b) : a - b);
}

class RankingTable {
  by = report.by;
  counter = report.sort;
  /** --sort stall ranks by the time spent stalled. That has no column, so the rows stay as they came. */
  sort = { key: new Map([["time", "share"], ["stall", "none"]]).get(report.sort) ?? "counter", sign: -1 };

  constructor(chooseRow) {
    this.chooseRow = (row) => chooseRow(row, this.by);
    fill(byId("grouping"), GROUPINGS.map((by) => element("option", {}, by)));
    byId("grouping").onchange = ({ target }) => chooseRow(this.section.tables[target.value].rows[0], target.value);
    byId("counter").onchange = ({ target }) => {
      this.counter = target.value;
      this.rank();
    };
    byId("filter").oninput = () => this.rank();
    byId("more-rows").onclick = () => this.paint(this.shown + ROWS_AT_A_TIME);
    onListKeys(byId("rows"), (steps) =>
      this.chooseRow(this.rows[clamp(this.rows.indexOf(this.row) + steps, 0, this.rows.length - 1)]));
  }

  show(section) {
    Object.assign(this, { section, medians: null, row: undefined });
    const names = [...new Set(section.tables.draw.rows.concat(section.tables.pass.rows)
      .flatMap((row) => Object.keys(row.counters ?? {})))];
    this.counter = [this.counter, "fragments", ...names].find((name) => names.includes(name));
    fillOrHide(byId("counter"), names.map((name) =>
      element("option", { value: name, selected: name === this.counter }, name)));
    this.rank();
  }

  showRange(range) {
    this.medians = range && this.section.mediansWithin(...range);
    this.rank();
  }

  /** Marks a row and brings it into view, changing the grouping or the filter if that takes it. */
  showRow(row, by) {
    this.row = row;
    if (by !== this.by || (row && !this.rows.includes(row))) {
      if (row && !this.matches(row)) byId("filter").value = "";
      this.by = by;
      this.rank();
    }
    const index = this.rows.indexOf(row);
    if (index >= this.shown) this.paint(index + ROWS_AT_A_TIME);
    markChosen(byId("rows"), index);
    if (row) this.scrollTo(byId("rows").children[index]);
  }

  /** Unlike scrollIntoView(), this leaves the page where it is. */
  scrollTo({ offsetTop, offsetHeight }) {
    const box = byId("table-box");
    box.scrollTop = clamp(box.scrollTop, offsetTop + offsetHeight - box.clientHeight, offsetTop - byId("columns").offsetHeight);
  }

  columns() {
    const { counter, medians, by } = this;
    const unit = this.section.summary.units[counter];
    return [
      { key: "name", title: by, isText: true, value: (row) => row.name },
      { key: "share", title: "share", hint: "Of the GPU time. ~ marks draws too cheap to rank.", value: (row) => row.share, show: shareCell },
      { key: "time", title: "per frame", hint: "GPU time", value: (row) => row.gpu_ns, show: words.ns },
      medians && ["draw", "pass"].includes(by) && {
        key: "range", title: "in range", hint: "Median time as measured in the chosen frames",
        value: (row) => medians.get(row), show: words.ns,
      },
      { key: "stall", title: "stall", hint: "The part of its time spent waiting for memory", value: (row) => stallOf(row)?.ratio, show: stallCell },
      { key: "bound", title: "bound", hint: "What takes most of its time: waiting for memory, geometry (vertices and triangles) or shading (fragments)", isText: true, value: (row) => row.bound },
      by !== "draw" && { key: "draws", title: "draws", hint: "Per frame", value: (row) => row.per_frame, show: words.count },
      counter !== undefined && {
        key: "counter", title: counter, hint: `${counter}, per frame`,
        value: (row) => row.counters?.[counter], show: (value) => words.amount(value, unit),
      },
    ].filter(Boolean);
  }

  matches(row) {
    const calls = this.section.stacks.get(row.site) ?? [];
    const texts = [row.name, row.id, row.program, row.bound, ...calls.flatMap((call) => [call.function, call.file])];
    return words.list(texts, "\n").toLowerCase().includes(byId("filter").value.toLowerCase());
  }

  rank() {
    const { rows, left_out } = this.section.tables[this.by];
    const columns = this.columns();
    const sorted = columns.find(({ key }) => key === this.sort.key);
    this.rows = byId("filter").value ? rows.filter((row) => this.matches(row)) : [...rows];
    if (sorted) this.rows.sort((a, b) => compareCells(sorted.value(a), sorted.value(b), this.sort.sign));
    byId("grouping").value = this.by;
    fill(byId("columns"), columns.map((column) => this.headingOf(column)));
    fillOrHide(byId("rows-left-out"), left_out > 0 &&
      `Left out by --top or to bound this file: the ${words.plural(left_out, "lowest-ranked row")}.`);
    this.paint(ROWS_AT_A_TIME);
  }

  headingOf({ key, title, hint, isText }) {
    const isSorted = key === this.sort.key;
    const onclick = () => {
      this.sort = { key, sign: isSorted ? -this.sort.sign : isText ? 1 : -1 };
      this.rank();
      byId(`sort-${key}`).focus();
    };
    const ariaSort = isSorted ? (this.sort.sign > 0 ? "ascending" : "descending") : null;
    return element("th", { scope: "col", className: isText ? "text" : "", ariaSort },
      element("button", { id: `sort-${key}`, className: "clip", title: hint ?? "", onclick }, title));
  }

  paint(limit) {
    const hadFocus = byId("rows").contains(document.activeElement);
    const columns = this.columns();
    const rows = this.rows.slice(0, limit);
    this.shown = rows.length;
    fill(byId("rows"), rows.map((row) =>
      element("tr", { onclick: () => this.chooseRow(row) }, columns.map((column) => this.cellOf(column, row)))));
    markChosen(byId("rows"), rows.indexOf(this.row));
    if (hadFocus) byId("rows").children[rows.indexOf(this.row)]?.focus();
    byId("more-rows").hidden = rows.length === this.rows.length;
    fill(byId("row-count"), this.section.tables[this.by].rows.length
      ? `${words.exact(rows.length)} of ${words.plural(this.rows.length, "row")}. A dash is not measured.`
      : `No ${this.by === "pass" ? "pass" : "draw"} was measured in these frames.`);
  }

  cellOf({ key, isText, value, show = (text) => text }, row) {
    const content = show(value(row), row);
    const className = words.list([isText && "text", key === "name" && "clip", !content && "faint"], " ");
    return element("td", { className, title: content ? (isText ? content : "") : "not measured" }, content ?? "–");
  }
}
