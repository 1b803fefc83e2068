// One session's timeline: each turn with its tools and verdicts and, while its trace is kept, with its texts.
import { action, pages, poll, view } from "./actions.js";
import { call } from "./api.js";
import { details } from "./entries.js";
import { fallbacksOf, packagesOf } from "./turns.js";
import { badge, card, empty, facts, fill, h, heading, row, when } from "./ui.js";

const PAGE = 100;
const LOOK_EVERY_MS = 2000;
const ENDINGS = { stop: "It answered", tool_calls: "It made calls", length: "It was cut", cancelled: "The client left" };
const RESULTS = {
  worked: ["worked", "good"],
  failed: ["failed", "bad"],
  running: ["is still running", "warn"],
  unknown: ["ended, and nothing tells how", "warn"],
};

function result({ tool, ok, outcome = ok ? "unknown" : "failed" }) {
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

const GIVERS = { user: "The user wrote:", tool: "A tool gave:" };

function given({ role, tool, text }) {
  return [h("p.soft", {}, tool ? `${tool} gave:` : (GIVERS[role] ?? `The ${role}'s message:`)), h("pre", {}, text)];
}

// Its long texts are cut in the middle, until the whole ones are asked for.
function turn(entry, rows, trace, known) {
  const [shown, output] = [h("div.stack"), h("div")];
  const draw = (texts) => fill(shown, turnParts(entry, rows, texts, known));
  const showWhole = async () => {
    draw({ ...trace, ...(await call(`traces/${trace.id}`)).uncut });
    whole.hidden = true;
  };
  const whole = trace?.is_cut && row(action("Show the whole texts", output, showWhole));
  return [draw(trace), whole, output];
}

function turnParts(entry, rows, trace, known) {
  const counts = `${entry.prompt_tokens} read (${entry.cached_tokens} cached), ${entry.completion_tokens} written`;
  const ending = `${ENDINGS[entry.outcome] ?? entry.outcome}, after ${(entry.ms / 1000).toFixed(1)} s.`;
  const pairs = {
    Model: entry.model ?? trace?.model ?? null,
    Results: entry.results?.length ? entry.results.map(result) : null,
    Class: entry.class && `${entry.class}, decided by ${entry.decided_by}`,
    Packages: packagesOf(entry),
    Calls: entry.calls?.join(", ") || null,
    Tokens: entry.prompt_tokens === null ? null : counts,
    Ended: [ending, h("p.bad", {}, trace?.delivered.error || entry.problem)],
  };
  return [
    h("h2", {}, entry.tool_turn ? (entry.results?.length > 1 ? "Tools' results" : "A tool's result") : "A message"),
    trace?.given.map(given),
    fallbacksOf(entry),
    facts(Object.fromEntries(Object.entries(pairs).filter(([, value]) => value !== null && value !== undefined && value !== "–"))),
    verdicts(rows, trace, known),
    trace && [h("p.soft", {}, "The client got:"), said(trace.delivered), trace.attempts.length > 0 && prompts(trace)],
  ];
}

// `drawn` keeps each step, so that what the reader has opened in it stays when new ones come.
function timeline(rows, traces, known, drawn) {
  const turns = new Set(rows.filter(({ kind }) => kind === "turn").map((row) => row.turn));
  const isWithinATurn = (row) => row.kind === "guard" && row.turn && turns.has(row.turn);
  const within = (row) => rows.filter((other) => isWithinATurn(other) && other.turn === row.turn).reverse();
  const shown = (row) => {
    if (row.kind !== "turn") return row.kind === "guard" ? verdict(row, known) : details(row);
    return turn(row, within(row), traces.find(({ id }) => id === row.turn), known);
  };
  const step = (row) => {
    const key = `${row.id} ${within(row).length}`;
    if (!drawn.has(key)) drawn.set(key, h("li", { "data-row": row.id }, h("span.soft", {}, when(row.at)), shown(row)));
    return drawn.get(key);
  };
  return rows.filter((row) => !isWithinATurn(row)).map(step);
}

export async function session({ detail, signal }) {
  const id = encodeURIComponent(detail);
  const known = await call("guards");
  const path = `journal?session=${id}`;
  const [drawn, list] = [new Map(), h("ol.steps")];
  let [traces, shown] = [[], []];
  async function readPage(last) {
    const { rows } = await call(`${path}&limit=${PAGE}${last ? `&before=${last.id}` : ""}`);
    // After the rows, since a turn is traced before it is journaled.
    if (!last) ({ traces } = await call(`traces?session=${id}`));
    return rows;
  }
  const none = empty("The journal has nothing of this session yet. A turn is added when it ends.");
  const steps = pages(PAGE, readPage, (rows) => {
    shown = rows;
    return rows.length ? fill(list, timeline(rows, traces, known, drawn)) : none;
  });
  await steps.refresh();
  poll(signal, LOOK_EVERY_MS, async () => {
    const latest = await call(`${path}&limit=1`).catch(() => null);
    const isCurrent = latest && latest.rows[0]?.id === shown[0]?.id && !steps.querySelector(".stale");
    if (!isCurrent) await steps.refresh([], shown.length);
  });
  return [heading(`Session ${detail}`, "Newest first. Texts are shown for the turns that are still traced."), card("", steps)];
}
