// What is known of the chosen row: figures, stalls, textures, buffers, source lines and counters.
"use strict";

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
  const time = words.ns(row.gpu_ns);
  const optional = [
    ["timed alone, with the wait", row.measured_ns >= 0 && `${words.ns(row.measured_ns)}, ${words.plural(row.samples, "sample")}`],
    ["vertex and triangle work", words.percent(row.geometry_ratio)],
    [row.id ? "times per frame" : "draws per frame", (row.per_frame !== 1 || !row.id) && words.count(row.per_frame)],
    ["target", row.target && words.target(row.target)],
    ["id", row.id && words.list([row.id, isMeasured(row.pass) && `in pass ${row.pass}`])],
  ];
  return [
    ["GPU time per frame", time && words.list([time, words.percent(row.share), row.in_floor && "too cheap to rank"])],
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

function callItem(call) {
  const hasLine = call.file && call.line;
  const path = (hasLine ? call.file : call.module) ?? "?";
  const place = fileName(path) + (hasLine ? `:${call.line}` : `+0x${(call.offset ?? 0).toString(16)}`);
  return element("li", { className: "clip", title: words.list([call.function, path], "\n") },
    element("code", {}, call.function && `${call.function} `, element("span", { className: call.function ? "faint" : "" }, place)));
}

function memberList(section, members, chooseRow) {
  const rows = members.map((member) => section.work.get(workKey(member))).filter(Boolean);
  return rows.length > 0 && [
    heading("h3", "Heaviest draws"),
    element("ol", {}, rows.map((row) => element("li", { className: "clip" }, `${words.percent(row.share) ?? "–"} `,
      element("button", { className: "link", onclick: () => chooseRow(row, "draw") }, row.name)))),
  ];
}

function showDetails(section, row, chooseRow) {
  if (!row) {
    fill(byId("details"), element("p", { className: "faint" }, "No row is chosen."));
    return;
  }
  const calls = section.stacks.get(row.site);
  const counters = counterFacts(row, section.summary.units);
  const lack = (text) => row.kind === "draw" && text;
  const part = (title, remark, content, absence) =>
    (content ? [heading("h3", title, remark), content] : absence && heading("h3", title, absence));
  fill(byId("details"),
    heading("h2", row.name),
    row.bound && element("p", {}, element("b", {}, `Bound by ${row.bound}`), row.evidence && `: ${row.evidence}`),
    !row.bound && row.evidence && !row.memory_stall?.skipped && element("p", {}, row.evidence),
    factList(rowFacts(row)),
    memberList(section, row.members ?? [], chooseRow),
    part("Textures", "", row.textures && element("ul", {}, row.textures.map(textureItem)), lack("none recorded")),
    part("Buffers", "", row.buffers && element("ul", {}, row.buffers.map(bufferItem))),
    part("Counters", "per frame", counters.length > 0 && factList(counters), lack("not measured")),
    part("Called from", "", calls && element("ol", {}, calls.map(callItem)), lack("not recorded")));
}
