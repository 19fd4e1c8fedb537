// What the changes that `gpuframe what-if` tried would gain, largest first.
"use strict";

/** A bar from no gain to this one, and a whisker over its interval. The scale starts at `least`. */
function gainBar({ gain, low, high, verdict }, least) {
  const at = (part) => (100 * (clamp(part, least, 1) - least)) / (1 - least);
  const stretch = (className, from, to) => {
    const span = element("span", { className });
    Object.assign(span.style, { left: `${at(Math.min(from, to))}%`, width: `${Math.abs(at(to) - at(from))}%` });
    return span;
  };
  return element("span", { className: "gain-bar", ariaHidden: "true" },
    isMeasured(gain) && stretch(`gain ${verdict}`, 0, gain),
    stretch("zero", 0, 0),
    isMeasured(low) && isMeasured(high) && stretch("interval", low, high));
}

const gainWords = ({ gain, words: text }) => (isMeasured(gain) ? text : "not measured");

function gainItem(section, gain, least, chooseRow) {
  const draws = drawsOf(section, gain);
  const times = isMeasured(gain.gain) &&
    `${words.ns(gain.frame_ns)} to ${words.ns(gain.changed_ns)} ${gain.capped ? "busy" : "a frame"}`;
  const place = !gain.ids.length ? "the whole frame" : !draws.length && `draw ${gain.ids.join(", ")}`;
  return element("li", {},
    element("b", {}, gain.change), gainBar(gain, least),
    element("span", { className: "figure" }, element("b", {}, gainWords(gain)), ` ${gain.verdict}`),
    element("div", {},
      element("span", { className: "faint" }, words.list([times, place && `on ${place}`]), ". "), gain.caveats,
      drawLinks(gain.change, draws, chooseRow),
      gain.verdict === "helped" && [fixLine(gain.fix), callLine(gain.stack)]));
}

const gainsOf = (section) => report.gains.filter((gain) => isOf(gain, section.summary));

function showGains(section, chooseRow) {
  const gains = gainsOf(section);
  const least = Math.max(Math.min(0, ...gains.flatMap(({ gain, low }) => [gain, low]).filter(isMeasured)), -1);
  fill(byId("gains"), gains.map((gain) => gainItem(section, gain, least, chooseRow)));
  byId("gains-box").hidden = !gains.length;
}

/** For the details of a draw, but for those that a finding about it has told. */
function gainLines(section, row, findings) {
  const isTold = ({ change, gain }) => findings.some((finding) =>
    finding.ids?.[0] === row.id && finding.what_if === change && finding.gain === gain);
  return gainsOf(section).filter((gain) => drawsOf(section, gain).includes(row) && !isTold(gain)).map((gain) =>
    element("p", { className: "tried" }, element("b", {}, `Tried ${gain.change}`),
      gain.ids.length > 1 && ` on it and ${gain.ids.length - 1} more`, `: gain ${gainWords(gain)}, ${gain.verdict}.`));
}
