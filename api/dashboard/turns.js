// A journal's turn, as the overview and a session's timeline show it.
import { badge, h, link, when } from "./ui.js";

export function packagesOf(turn) {
  if (turn.shadow) return h("span.soft", {}, `none, in shadow (would be: ${turn.packages.join(", ") || "none"})`);
  const replayed = turn.replayed_notes > 0 && h("span.soft", {}, `${turn.replayed_notes} earlier note(s) replayed`);
  return turn.packages.length || replayed ? [turn.packages.map((name) => badge(name)), replayed] : "–";
}

export const fallbacksOf = (turn) =>
  Object.entries(turn.fallbacks ?? {}).map(([part, why]) => h("p.warn", {}, `Without the ${part}. ${why}`));

export const guardsOf = (turn) => (turn.guards?.length ? turn.guards.map((name) => badge(name)) : "–");
export const sessionLink = (id) => (id ? link("session", id, id.slice(0, 6)) : "–");

export const TURN_COLUMNS = {
  Time: (turn) => when(turn.at),
  Session: (turn) => sessionLink(turn.session),
  Model: (turn) => turn.model ?? "–",
  Profile: (turn) => turn.profile,
  Class: (turn) => turn.class ?? turn.side_request ?? "–",
  "Decided by": (turn) => [turn.decided_by ?? "–", fallbacksOf(turn)],
  Packages: packagesOf,
  Calls: (turn) => turn.calls?.join(", ") || "–",
  Guards: guardsOf,
  Planning: (turn) => h("span.together", {}, `${Math.round(turn.planning_ms)} ms`),
  Outcome: (turn) => [turn.outcome, turn.problem && h("p.bad", {}, turn.problem)],
};
