// What to change, in the frames that are shown, and in the other contexts.
"use strict";

/** As in tools/analysis/findings/: a finding that costs less of the frame is left out. */
const NOTABLE_SHARE = 0.02;
const NAMED_DRAWS = 3;
const FIRST_CALLS = 2;

const isOf = (finding, { run, context, surface }) =>
  finding.run === run && finding.context === context && finding.surface === surface;

function drawsOf(section, { ids = [] }) {
  return ids.map((id) => section.work.get(`draw ${id}`) ?? section.work.get(`op ${id}`)).filter(Boolean);
}

/** The finding as it is in a range, or nothing if it was not seen there. Its cost follows its draws' time. */
function findingWithin(scope, finding) {
  const { number } = scope.section.frames;
  const draws = drawsOf(scope.section, finding);
  const present = draws.filter((row) => scope.figures(row).per_frame > 0);
  const overlaps = ({ first, last }) => first <= number[scope.last] && last >= number[scope.first];
  if (draws.length ? !present.length : finding.seen?.some(overlaps) === false) return undefined;
  const growth = sum(present.map((row) => scope.figures(row).gpu_ns)) / sum(draws.map((row) => row.gpu_ns));
  const cost_ns = finding.cost_ns * growth;
  if (cost_ns > 0 && isMeasured(cost_ns)) {
    const place = finding.costless_title.replace(/\.$/, "");
    return { ...finding, cost_ns, isScaled: true, title: `${place}, about ${words.ns(cost_ns)} a frame in this range.` };
  }
  return { ...finding, title: finding.title.replace(/\.$/, " over the whole run.") };
}

function findingsIn(scope) {
  const own = (findings) => findings.filter((finding) => isOf(finding, scope.section.summary));
  if (!(scope instanceof FrameRange)) return own(report.findings);
  const within = (findings) => own(findings).map((finding) => findingWithin(scope, finding)).filter(Boolean);
  const leastNs = NOTABLE_SHARE * percentile(scope.section.sortedTimes(scope.first, scope.last), 0.5);
  const risen = within(report.cheap_findings).filter(({ isScaled, cost_ns }) => isScaled && cost_ns >= leastNs);
  return [...within(report.findings), ...risen].sort((a, b) => (b.cost_ns ?? 0) - (a.cost_ns ?? 0));
}

const fixLine = (fix) => fix && element("p", { className: "fix" }, fix);

/** The innermost calls, with a button for the rest. */
function callLine(calls) {
  if (!calls) return undefined;
  const list = element("ol", { className: "calls" }, calls.slice(0, FIRST_CALLS).map(callItem));
  const more = linkButton("more calls", "…", () => redraw(list, () => fill(list, calls.map(callItem))));
  if (calls.length > FIRST_CALLS) list.append(element("li", {}, Object.assign(more, { ariaLabel: "All callers" })));
  return list;
}

function drawLinks(key, draws, chooseRow) {
  const link = (row) => linkButton(`${key} ${row.id}`, row.name, () => chooseRow(row, "draw"));
  return draws.length > 0 && element("p", { className: "links" }, draws.slice(0, NAMED_DRAWS).map(link),
    draws.length > NAMED_DRAWS && element("span", { className: "faint" }, `and ${draws.length - NAMED_DRAWS} more`));
}

function findingItem(scope, finding, chooseRow) {
  const draws = drawsOf(scope.section, finding).filter((row) => scope.figures(row).per_frame > 0);
  return element("li", {},
    element("b", {}, finding.title), " ", finding.evidence, " ", fixLine(finding.fix), callLine(finding.stack),
    drawLinks(finding.kind, draws, chooseRow));
}

function otherFindings(summary, chooseSection) {
  const others = [...report.gains, ...report.findings].filter((other) => !isOf(other, summary));
  const item = (other, place) => {
    const index = report.sections.findIndex((section) => isOf(other, section));
    const title = other.title ?? `${titleOf(report.sections[index] ?? other)}: ${other.change} gains ${gainWords(other)}.`;
    return element("li", {}, index < 0 ? title : linkButton(`other ${place}`, title, () => chooseSection(index)));
  };
  return others.length > 0 && [heading("h3", "In other contexts"), element("ul", {}, others.map(item))];
}

/** A picture pushes the findings off the first screen, so the heading leads to them. */
function showLead(section, [finding, ...rest]) {
  const [gain] = gainsOf(section).filter(({ verdict }) => verdict === "helped");
  const cost = finding?.cost_ns > 0 && `${finding.isScaled || finding.basis === "estimated" ? "about " : ""}${words.ns(finding.cost_ns)} a frame`;
  const lead = gain ? `Best measured gain: ${gain.change}, ${gainWords(gain)}`
    : finding && `${rest.length ? `${rest.length + 1} findings, first` : "Finding"}: ${words.list([finding.kind, cost])}`;
  fillOrHide(byId("lead"), lead);
  byId("lead").onclick = () => byId("findings-panel").focus();
}

function showFindings(scope, findings, { chooseRow, chooseSection }) {
  const { summary } = scope.section;
  const isUnseen = (finding) => isOf(finding, summary) && scope instanceof FrameRange && !findingWithin(scope, finding);
  const unseen = report.findings.filter(isUnseen).length;
  showLead(scope.section, findings);
  redraw(byId("findings-panel"), () => {
    fill(byId("findings-scope"), scope.title);
    fillOrHide(byId("findings"), findings.map((finding) => findingItem(scope, finding, chooseRow)));
    fillOrHide(byId("findings-absent"), unseen > 0
      ? `Not seen in these frames: ${words.plural(unseen, "finding")} of the whole run.`
      : !findings.length && "None.");
    fillOrHide(byId("other-findings"), otherFindings(summary, chooseSection));
  });
}
