// One session's timeline: its turns, with what the guards and the library did between them.
import { pages } from "./actions.js";
import { call } from "./api.js";
import { details } from "./journal.js";
import { fallbacksOf, guardsOf, packagesOf } from "./turns.js";
import { card, empty, facts, h, heading, when } from "./ui.js";

const PAGE = 100;

function turn(entry) {
  const counts = `${entry.prompt_tokens} read (${entry.cached_tokens} cached), ${entry.completion_tokens} written`;
  const pairs = {
    Class: entry.class && `${entry.class}, decided by ${entry.decided_by}`,
    Packages: packagesOf(entry),
    Guards: guardsOf(entry),
    Tokens: entry.prompt_tokens === null ? null : counts,
    Ended: `${entry.outcome}, after ${(entry.ms / 1000).toFixed(1)} s`,
  };
  return [h("h2", {}, entry.tool_turn ? "A tool's result" : "A message"), fallbacksOf(entry), facts(pairs)];
}

function step(entry) {
  const what = entry.kind === "turn" ? turn(entry) : details(entry);
  return h("li", { "data-row": entry.id }, h("span.soft", {}, when(entry.at)), what);
}

export async function session({ detail }) {
  const path = `journal?session=${encodeURIComponent(detail)}&limit=${PAGE}`;
  const readPage = async (last) => (await call(last ? `${path}&before=${last.id}` : path)).rows;
  const none = empty("The journal has nothing of this session yet. A turn is added when it ends.");
  const steps = pages(PAGE, readPage, (rows) => (rows.length ? h("ol.steps", {}, rows.map(step)) : none));
  await steps.refresh();
  return [heading(`Session ${detail}`, "Newest first."), card("", steps)];
}
