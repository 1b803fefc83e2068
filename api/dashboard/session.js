// One session's timeline: each turn with its tools and verdicts and, while its trace is kept, with its texts.
import { pages, view } from "./actions.js";
import { call } from "./api.js";
import { details } from "./journal.js";
import { fallbacksOf, packagesOf } from "./turns.js";
import { badge, card, empty, facts, h, heading, when } from "./ui.js";

const PAGE = 100;
const ENDINGS = { stop: "It answered", tool_calls: "It made calls", length: "It was cut", cancelled: "The client left" };
const RESULTS = {
  worked: ["worked", "good"],
  failed: ["failed", "bad"],
  running: ["is still running", "warn"],
  unknown: ["ended, and nothing tells how", "warn"],
};

function result({ tool, ok, outcome = ok ? "worked" : "failed" }) {
  const [words, tone] = RESULTS[outcome];
  return badge(`${tool} ${words}`, tone);
}

function said(answer) {
  const calls = answer.calls.map(({ name, arguments: given }) => `${name} ${given}`);
  return h("pre", {}, [answer.words, ...calls].filter(Boolean).join("\n"));
}

function verdict({ guard, outcome, fact, calls, withdrawn }, known) {
  const does = [...known.guards, ...known.rules].find(({ name }) => guard.replace(/^rule:/, "") === name)?.does;
  const about = calls?.length > 0 && ` (${calls.join(", ")})`;
  const words = [badge(guard, "warn"), h("strong", {}, outcome), about, ". ", known.outcomes[outcome]];
  return h("div.verdict", {}, h("p", {}, words), h("p.soft", {}, fact || does), withdrawn && said(withdrawn));
}

function verdicts(rows, trace, known) {
  if (!trace) return rows.map((row) => verdict(row, known));
  const withText = (one) => ({ ...one, withdrawn: trace.attempts[one.attempt - 1] });
  return trace.verdicts.map((one) => verdict(withText(one), known));
}

function prompts(trace) {
  const text = (prompt) => (typeof prompt === "string" ? prompt : JSON.stringify(prompt, null, 2));
  const shown = view(async () => {
    const found = await call(`traces/${trace.id}`);
    return found.prompts.map((prompt, index) => [h("h2", {}, `For answer ${index + 1}`), h("pre", {}, text(prompt))]);
  });
  return h("details", { ontoggle: () => shown.refresh() }, h("summary", {}, "The exact prompt"), shown);
}

function turn(entry, rows, trace, known) {
  const counts = `${entry.prompt_tokens} read (${entry.cached_tokens} cached), ${entry.completion_tokens} written`;
  const ending = `${ENDINGS[entry.outcome] ?? entry.outcome}, after ${(entry.ms / 1000).toFixed(1)} s.`;
  const pairs = {
    Results: entry.results?.length ? entry.results.map(result) : null,
    Class: entry.class && `${entry.class}, decided by ${entry.decided_by}`,
    Packages: packagesOf(entry),
    Calls: entry.calls?.join(", ") || null,
    Tokens: entry.prompt_tokens === null ? null : counts,
    Ended: [ending, h("p.bad", {}, trace?.delivered.error || entry.problem)],
  };
  return [
    h("h2", {}, entry.tool_turn ? "A tool's result" : "A message"),
    trace?.given.map(({ text }) => h("pre", {}, text)),
    fallbacksOf(entry),
    facts(Object.fromEntries(Object.entries(pairs).filter(([, value]) => value !== null && value !== "–"))),
    verdicts(rows, trace, known),
    trace && [h("p.soft", {}, "The client got:"), said(trace.delivered), trace.attempts.length > 0 && prompts(trace)],
  ];
}

function timeline(rows, traces, known) {
  const turns = new Set(rows.filter(({ kind }) => kind === "turn").map((row) => row.turn));
  const isWithinATurn = (row) => row.kind === "guard" && row.turn && turns.has(row.turn);
  const shown = (row) => {
    if (row.kind !== "turn") return row.kind === "guard" ? verdict(row, known) : details(row);
    const own = rows.filter((other) => isWithinATurn(other) && other.turn === row.turn).reverse();
    return turn(row, own, traces.find(({ id }) => id === row.turn), known);
  };
  const step = (row) => h("li", { "data-row": row.id }, h("span.soft", {}, when(row.at)), shown(row));
  return h("ol.steps", {}, rows.filter((row) => !isWithinATurn(row)).map(step));
}

export async function session({ detail }) {
  const id = encodeURIComponent(detail);
  const [known, { traces }] = await Promise.all([call("guards"), call(`traces?session=${id}`)]);
  const path = `journal?session=${id}&limit=${PAGE}`;
  const readPage = async (last) => (await call(last ? `${path}&before=${last.id}` : path)).rows;
  const none = empty("The journal has nothing of this session yet. A turn is added when it ends.");
  const steps = pages(PAGE, readPage, (rows) => (rows.length ? timeline(rows, traces, known) : none));
  await steps.refresh();
  return [heading(`Session ${detail}`, "Newest first. Texts are shown for the turns that are still traced."), card("", steps)];
}
