import { call } from "./api.js";
import { badge, card, failure, fill, gib, h, heading, percent, table, when } from "./ui.js";

function idleSpans(spans, windowS) {
  const idle = [];
  let from = windowS;
  for (const span of [...spans].sort((a, b) => b.from - a.from)) {
    if (span.from < from) idle.push({ lane: "idle", from, to: span.from });
    from = Math.min(from, span.to);
  }
  return from > 0 ? [...idle, { lane: "idle", from, to: 0 }] : idle;
}

function timeline(state) {
  const spans = [...state.timeline, ...idleSpans(state.timeline, state.window_s)];
  const lanes = ["prefill", "decode", "decider", "idle"].map((name) => {
    const marks = spans.filter((span) => span.lane === name).map((span) => {
      const mark = h("i", { title: `${name}, ${Math.round((span.from - span.to) * 1000)} ms` });
      mark.style.right = `${(span.to / state.window_s) * 100}%`;
      mark.style.width = `${((span.from - span.to) / state.window_s) * 100}%`;
      return mark;
    });
    const lane = h("div.lane", { role: "img", ariaLabel: `${name}: ${marks.length} spans` }, marks);
    lane.style.setProperty("--colour", `var(--${name})`);
    return [h("span.soft", {}, name), lane];
  });
  const axis = h("div.axis.soft", {}, [`${state.window_s} s ago`, `${state.window_s / 2} s`, "now"].map((text) => h("span", {}, text)));
  return h("div.timeline", {}, lanes, h("span"), axis);
}

const stat = (label, value, detail) => card("", h("span.soft", {}, label), h("strong", {}, value), h("span.soft", {}, detail));

function stats(state) {
  const cache = state.cache_budget_bytes ? `${gib(state.cache_bytes)} of ${gib(state.cache_budget_bytes)}` : "of recent prompts";
  return [
    stat("Requests", state.in_flight, "in flight"),
    stat("Queue", state.waiting, "waiting for the model"),
    stat("Tokens a second", state.tokens_per_second?.toFixed(1) ?? "–", "a stream, last minute"),
    stat("Cache hits", percent(state.cached_share), cache),
  ];
}

const DECISIONS = {
  Time: (turn) => when(turn.at),
  Profile: (turn) => turn.profile,
  Class: (turn) => turn.class ?? turn.side_request ?? "–",
  "Decided by": (turn) => turn.decided_by ?? "–",
  Packages: (turn) => (turn.packages.length ? turn.packages.map((name) => badge(name)) : "–"),
  Planning: (turn) => h("span.together", {}, `${Math.round(turn.planning_ms)} ms`),
  Outcome: (turn) => turn.outcome,
};

export async function overview({ signal }) {
  const [problems, figures, device, decisions] = ["div", "div.stats", "div", "div"].map((tag) => h(tag));
  let newest;
  async function refresh() {
    const state = await call("overview");
    problems.hidden = !state.not_ready.length;
    fill(problems, failure({ message: state.not_ready.join(" ") }));
    fill(figures, stats(state));
    fill(device, timeline(state));
    if (newest !== (newest = state.turns[0]?.id ?? 0)) fill(decisions, table(DECISIONS, state.turns, "No chat yet. Send one, or use Try a prompt."));
    return state;
  }
  async function keepFresh() {
    if (signal.aborted) return;
    if (!document.hidden) await refresh().catch((error) => (fill(problems, failure(error)).hidden = false));
    setTimeout(keepFresh, 1000);
  }
  const { model } = await refresh();
  setTimeout(keepFresh, 1000);
  const about = model.device ? `${model.name} on ${model.device}, ${model.precision}, ${model.context_tokens} tokens of context` : model.name;
  return [heading("Overview", about), problems, figures, card("The device", device), card("Latest routing decisions", decisions)];
}
