import { poll, view } from "./actions.js";
import { call } from "./api.js";
import { sessionLink, TURN_COLUMNS } from "./turns.js";
import { card, gib, h, heading, percent, table } from "./ui.js";

const WAIT_MS = 5000;

function idleSpans(spans, windowS) {
  const idle = [];
  let from = windowS;
  for (const span of spans.filter(({ lane }) => lane !== "waiting").sort((a, b) => b.from - a.from)) {
    if (span.from < from) idle.push({ lane: "idle", from, to: span.from });
    from = Math.min(from, span.to);
  }
  return from > 0 ? [...idle, { lane: "idle", from, to: 0 }] : idle;
}

function timeline(state) {
  const spans = [...state.timeline, ...idleSpans(state.timeline, state.window_s)];
  const markOf = (span) => {
    const mark = h("i", { title: `${span.lane}, ${Math.round((span.from - span.to) * 1000)} ms` });
    mark.style.right = `${(span.to / state.window_s) * 100}%`;
    mark.style.width = `${((span.from - span.to) / state.window_s) * 100}%`;
    return mark;
  };
  const lanes = ["waiting", "prefill", "decode", "decider", "idle"].map((name) => {
    const marks = spans.filter((span) => span.lane === name).map(markOf);
    const lane = h("div.lane", { role: "img", ariaLabel: `${name}: ${marks.length} spans` }, marks);
    lane.style.setProperty("--colour", `var(--${name})`);
    return [h("span.soft", {}, name), lane];
  });
  const ticks = [`${state.window_s} s ago`, `${state.window_s / 2} s`, "now"].map((text) => h("span", {}, text));
  return h("div.timeline", {}, lanes, h("span"), h("div.axis.soft", {}, ticks));
}

// A backend counts its tokens only at the end of an answer.
const speed = ({ tokens_per_second: rate, is_estimate }) => (rate ? `${is_estimate ? "~" : ""}${rate.toFixed(1)}` : "–");

function stats(state) {
  const stat = (label, value, detail) =>
    card("", h("span.soft", {}, label), h("strong", {}, value), h("span.soft", {}, detail));
  const cache = state.cache_budget_bytes ? `${gib(state.cache_bytes)} of ${gib(state.cache_budget_bytes)}` : "";
  return h(
    "div.stats",
    {},
    stat("Requests", state.in_flight, "in flight"),
    stat("Queue", state.waiting, "waiting for the model"),
    stat("Tokens a second", speed(state), "a stream, last minute"),
    stat("Cache hits", percent(state.cached_share), cache || "of recent prompts"),
  );
}

const STATES = {
  loading: "waiting for the model to load",
  planning: "being planned",
  between: "between two calls of the model",
  waiting: "waiting for the model",
};

function doing(chat) {
  if (chat.state in STATES) return STATES[chat.state];
  if (chat.state === "decode") return chat.tokens ? `writing: ${chat.is_estimate ? "~" : ""}${chat.tokens} tokens` : "writing";
  return chat.prompt_tokens ? `reading: ${chat.read_tokens} of ${chat.prompt_tokens} tokens` : "sent to the backend";
}

const CHATS = {
  Session: (chat) => sessionLink(chat.session),
  Model: (chat) => chat.model,
  State: doing,
  "Tokens a second": speed,
  For: (chat) => `${Math.round(chat.for_s)} s`,
};
const GUARDS = { Guard: (item) => item.guard, Outcome: (item) => item.outcome, Times: (item) => item.count };

function shown(state) {
  const problems = [...state.not_ready, ...Object.entries(state.problems).map(([name, why]) => `${name}: ${why}`)];
  const { name, device, precision, context_tokens: context } = state.model;
  const noTurns = state.turns ? "No chat yet. Send one, or use Try a prompt." : "The store does not answer.";
  return [
    heading("Overview", device ? `${name} on ${device}, ${precision}, ${context} tokens of context` : name),
    problems.map((problem) => h("p.error", {}, problem)),
    stats(state),
    card("Now", table(CHATS, state.chats, "Nothing runs, and nothing waits.")),
    card("The device", timeline(state)),
    card("Latest turns", table(TURN_COLUMNS, state.turns ?? [], noTurns)),
    card("What the guards did since the start", table(GUARDS, state.guards, "None has had to act.")),
  ];
}

export async function overview({ signal }) {
  const first = await call("overview");
  const live = view(async (state) => shown(state ?? (await call("overview", { waitMs: WAIT_MS }))));
  await live.refresh(first);
  poll(signal, 1000, () => live.refresh());
  return [live];
}
