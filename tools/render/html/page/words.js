// Numbers as the text report writes them. Each function gives null for what was not measured.
"use strict";

const NS_PER_MS = 1e6;
const isMeasured = Number.isFinite;

const isRough = ({ error, samples, source }) =>
  error > report.firm_stall_error || (samples === 1 && report.trial_sources.includes(source));

function withUnit(value, step, units) {
  if (!isMeasured(value)) return null;
  let unit = 0;
  for (; unit < units.length - 1 && Math.abs(value) >= 999.5; unit++) value /= step;
  const size = Math.abs(value);
  if (size >= 99.95 || (unit === 0 && Number.isInteger(value))) return value.toFixed(0) + units[unit];
  return value.toPrecision(size < 0.1 ? 2 : 3) + units[unit];
}

/** A draw without its call, its size and its shaders: "sky.frag #8". */
const shortName = ({ name }) => name.replace(/: gl[A-Z][^:]*$|, [^,]* verts\b.*/, "");

const words = {
  ns: (ns) => withUnit(isMeasured(ns) ? Math.round(ns) : null, 1000, [" ns", " µs", " ms", " s"]),
  ms: (ms) => (isMeasured(ms) ? words.ns(ms * NS_PER_MS) : null),
  bytes: (bytes) => withUnit(bytes, 1024, [" B", " KiB", " MiB", " GiB"]),
  count: (count) => withUnit(count, 1000, ["", " k", " M", " G"]),
  exact: (count) => (isMeasured(count) ? count.toLocaleString("en-US") : null),
  plural: (count, noun) => `${words.exact(count)} ${noun}${count === 1 ? "" : "s"}`,
  list: (parts, joint = ", ") => parts.filter(Boolean).join(joint),

  percent(ratio) {
    if (!isMeasured(ratio)) return null;
    return ratio > 0 && ratio < 0.005 ? "<1%" : `${(100 * ratio).toFixed(0)}%`;
  },

  /** A lower bound never reads as "0%" or "<1%". */
  stall(stall) {
    const isBound = stall.lower_bound && stall.ratio < 0.995;
    return (isRough(stall) ? "~" : "") + (isBound ? `≥${(100 * stall.ratio).toFixed(0)}%` : words.percent(stall.ratio));
  },

  skipped: (stall) => stall?.skipped?.replace(" trial", " stall test"),
  stallKind: ({ kind, parts, lower_bound }) => `${parts || lower_bound ? "memory" : kind} stalls`,

  amount(value, unit) {
    const show = new Map([["bytes", words.bytes], ["ns", words.ns], ["ratio", words.percent]]);
    return (show.get(unit) ?? words.count)(value);
  },

  target({ framebuffer, width, height, format }) {
    const name = framebuffer === 0 ? "window" : framebuffer && `framebuffer ${framebuffer}`;
    return words.list([name, width && height && `${width}×${height}`, format]);
  },
};
