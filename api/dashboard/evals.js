import { call } from "./api.js";
import { badge, card, h, heading, link, points, table } from "./ui.js";

const TONES = { helps: "good", hurts: "bad" };

export function measured({ state, result }) {
  if (state !== "measured") return badge(state, state === "stale" ? "warn" : "soft");
  return badge(result.verdict, TONES[result.verdict]);
}

export const interval = ({ delta, interval: [low, high] }) =>
  `${points(delta)} points (${points(low)} to ${points(high)})`;

export function tuned({ gain, at_least: low, at_most: high }) {
  return [gain, low, high].every(Number.isFinite) && { delta: gain, interval: [low, high] };
}

// From -100 to +100 points, with a line at nothing gained.
function range(result) {
  const [low, high] = result.interval;
  const mark = h("i");
  mark.style.left = `${(low + 1) * 50}%`;
  mark.style.width = `${(high - low) * 50}%`;
  return [h("span.together", {}, interval(result)), h("div.lane.range", { ariaHidden: "true" }, mark)];
}

export async function evals() {
  const [{ model, evals: results }, { proposals }] = await Promise.all([call("evals"), call("proposals")]);
  const evalColumns = {
    Package: (result) => (result.package === "tandem-coaching" ? "Coaching" : link("packages", result.package)),
    Model: (result) => [result.model, " ", result.model !== model && badge("not the served one", "warn")],
    "With it": (result) => `${result.with.passed} of ${result.n}`,
    Without: (result) => `${result.without.passed} of ${result.n}`,
    Gain: range,
    Verdict: (result) => measured({ state: result.stale ? "stale" : "measured", result }),
  };
  const tuneColumns = {
    Change: (proposal) => h("a", { href: "#/proposals" }, proposal.title),
    Cases: (proposal) => proposal.evidence.cases,
    Gain: (proposal) => range(tuned(proposal.evidence)),
    Status: (proposal) => proposal.status,
  };
  const findings = proposals.filter((proposal) => tuned(proposal.evidence));
  return [
    heading("Evals", "A gain counts only when its whole 95 % interval is above nothing."),
    card("tandem eval", table(evalColumns, results, "Nothing is measured yet. Run: tandem eval PACKAGE")),
    card("tandem tune", table(tuneColumns, findings, "It has proposed no change. Run: tandem tune")),
  ];
}
