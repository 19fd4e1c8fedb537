// What is known of the chosen row: why it is slow, what to do, figures, stalls, textures, buffers, source lines and counters.
"use strict";

const LISTED_MEMBERS = 12;
const REMEDIES = {
  shading: "Make its fragment shader cheaper, or have it shade fewer pixels: draw it after what hides it, or at a lower resolution.",
  geometry: "Give it fewer vertices and triangles (a coarser mesh far away, or culling), or make its vertex shader cheaper.",
  memory: "Make what it reads and writes smaller, or have neighbouring pixels and vertices use neighbouring data.",
};

const factList = (pairs) => element("dl", { className: "facts" }, terms(pairs));
const withoutPrefix = (name) => name?.replace(/^GL_/, "");
const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);

const stallParts = ({ parts = {}, untested = [] }) => words.list([
  ...Object.entries(parts).sort(([, a], [, b]) => b - a)
    .map(([kind, ratio]) => `${kind} ${words.stall({ ratio, lower_bound: untested.includes(kind) })}`),
  ...untested.filter((kind) => !Object.hasOwn(parts, kind)).map((kind) => `${kind} not tested`),
]);

/** Hardware's kinds of stall overlap, so each has a line and none are added. */
function stallFacts({ stalls, memory_stall }) {
  return (stalls ?? [memory_stall]).filter((stall) => isMeasured(stall?.ratio)).flatMap((stall) => [[
    words.stallKind(stall),
    words.list([
      words.list([words.stall(stall), stall.error >= 0.005 && `± ${words.percent(stall.error)}`], " "),
      report.trial_sources.includes(stall.source) ? "from repeating it" : `from the ${stall.source} counters`,
      stall.samples > 0 && words.plural(stall.samples, "sample"),
      stall.coverage < 0.995 && `measured on ${words.percent(stall.coverage)} of its time`,
    ]),
  ], ["by kind", stallParts(stall)]]).filter(([, text]) => text);
}

function counterFacts({ metrics = {}, converted_counters = {}, counters = {}, overflow }, units) {
  const figure = ([name, { value, unit, basis, estimate }]) => {
    const rate = ["GiB/s", "per cycle"].includes(unit) ? ` ${unit}` : "";
    return [name, `${estimate ? "~" : ""}${words.amount(value, unit)}${rate} (${basis})`];
  };
  const counter = ([name, value]) =>
    Object.hasOwn(converted_counters, name) ? figure([name, converted_counters[name]]) : [name, words.amount(value, units[name])];
  return [
    ...(overflow ? [["overflow", "a counter reached its limit, so values are too low"]] : []),
    ...Object.entries(metrics).map(figure),
    ...Object.entries(counters).map(counter),
  ];
}

function rowFacts(row) {
  const stalls = stallFacts(row);
  const skipped = words.skipped(row.memory_stall);
  const optional = [
    ["timed alone, with the wait", row.measured_ns >= 0 && `${words.ns(row.measured_ns)}, ${words.plural(row.samples, "sample")}`],
    ["vertex and triangle work", words.percent(row.geometry_ratio)],
    [row.id ? "times per frame" : "draws per frame", (row.per_frame !== 1 || !row.id) && words.count(row.per_frame)],
    ["target", row.target && words.target(row.target)],
    ["id", row.id && words.list([row.id, isMeasured(row.pass) && `in pass ${row.pass}`])],
    ["to measure a change", row.kind === "draw" && !row.stray && row.id && element("code", {}, `gpuframe what-if --draw ${row.id} -- PROGRAM`)],
  ];
  return [
    ...(stalls.length ? stalls : [["memory stalls", skipped && `not measured: ${skipped}`]]),
    ...optional.filter(([, text]) => text),
  ];
}

function textureItem({ target, width, height, depth, levels, format, min_filter, mag_filter, bytes }) {
  const size = words.list([width, height, depth > 1 && depth], "×");
  return element("li", {},
    words.list([words.list([size, withoutPrefix(format)], " "), words.bytes(bytes)]), " ",
    element("small", {}, words.list([
      withoutPrefix(target),
      levels === 1 ? "no mipmaps" : levels && `${levels} levels`,
      min_filter && `min ${withoutPrefix(min_filter)}`,
      mag_filter && `mag ${withoutPrefix(mag_filter)}`,
    ])));
}

const bufferItem = ({ use, bytes, stride }) =>
  element("li", {}, words.list([use, words.bytes(bytes), stride && `stride ${stride}`]));

function placeOfCall({ file, line, module, offset }) {
  return file && line ? `${fileName(file)}:${line}` : `${fileName(module ?? "?")}+0x${(offset ?? 0).toString(16)}`;
}

function callItem(call) {
  return element("li", { title: (call.line && call.file) || (call.module ?? "") },
    element("code", {}, call.function && `${call.function} `, element("span", { className: call.function ? "faint" : "" }, placeOfCall(call))));
}

function memberList(scope, group, chooseRow) {
  const rows = scope.members(group).filter((row) => row !== group).slice(0, LISTED_MEMBERS);
  return rows.length > 0 && [
    heading("h3", "Heaviest draws"),
    element("ol", {}, rows.map((row) => element("li", {}, `${words.percent(scope.figures(row).share) ?? "–"} `,
      linkButton(workKey(row), row.name, () => chooseRow(row, "draw"))))),
  ];
}

function costLine(scope, row) {
  const { gpu_ns, share, in_floor, once_ns } = scope.figures(row);
  const where = scope instanceof FrameRange ? ` in ${scope.title}` : "";
  if (row.stray && !where) return "The whole run's rows leave it out. Zoom the chart to its frames to rank it.";
  if (once_ns) return `It was seen once${where}, when it took ${words.ns(once_ns)}: no part of a usual frame.`;
  if (!isMeasured(gpu_ns)) return `Its GPU time was not measured${where}.`;
  return [element("b", {}, `${words.ns(gpu_ns)} a frame`),
    where, isMeasured(share) && `, ${words.percent(share)} of the GPU time`, in_floor && ", too cheap to rank", "."];
}

/** A finding's evidence is about its first draw. With no finding, what bounds the row says what to try. */
function remedies(section, row, findings) {
  const own = findings.filter((finding) => drawsOf(section, finding).includes(row));
  if (!own.length) return !row.in_floor && row.kind === "draw" && fixLine(REMEDIES[row.bound]);
  return own.map(({ kind, ids, evidence, fix, stack }) => element("div", { className: "remedy" },
    element("p", {}, element("b", {}, `Finding, ${kind}`), ids[0] === row.id ? `: ${evidence}` : ": it is one of the draws."),
    fixLine(fix), callLine(stack)));
}

function detailParts(scope, row, findings, chooseRow) {
  const { section } = scope;
  const calls = section.stacks.get(row.site);
  const counters = counterFacts(row, section.summary.units);
  const lack = (text) => row.kind === "draw" && !row.stray && text;
  const part = (title, remark, content, absence) =>
    (content ? [heading("h3", title, remark), content] : absence && heading("h3", title, absence));
  return [
    heading("h2", row.name),
    element("p", { id: "row-cost" }, costLine(scope, row)),
    row.bound && element("p", { id: "row-why" }, element("b", {}, `Bound by ${row.bound}`), row.evidence && `: ${row.evidence}`),
    remedies(section, row, findings),
    gainLines(section, row, findings),
    !row.bound && row.evidence && !row.memory_stall?.skipped && element("p", { className: "faint" }, row.evidence),
    scope instanceof FrameRange && !row.stray && heading("h3", "Over the whole run"),
    factList(rowFacts(row)),
    memberList(scope, row, chooseRow),
    part("Textures", "", row.textures && element("ul", {}, row.textures.map(textureItem)), lack("none recorded")),
    part("Buffers", "", row.buffers && element("ul", {}, row.buffers.map(bufferItem))),
    part("Counters", "per frame", counters.length > 0 && factList(counters), lack("not measured")),
    part("Called from", "", calls && element("ol", { id: "row-stack" }, calls.map(callItem)), lack("not recorded")),
  ];
}

/** Another row starts at the top, where its name is. */
function showDetails(scope, row, findings, chooseRow) {
  const panel = byId("details");
  redraw(panel, () => fill(panel,
    row ? detailParts(scope, row, findings, chooseRow) : element("p", { className: "faint" }, "No row is chosen.")));
  if (panel.row !== row) Object.assign(panel, { row, scrollTop: 0 });
}
