// A journal's row in a few words, with all its fields behind them.
import { h, percent } from "./ui.js";

const LISTED = "model profile class packages guard calls worker tool call name version label outcome problem".split(" ");

function listed(fields) {
  const label = (key) => (key === "packages" && fields.shadow ? "packages (not given to the model)" : key);
  const values = LISTED.map((key) => [label(key), [fields[key]].flat().join(", ")]).filter(([, value]) => value);
  return values.map(([key, value]) => `${key}: ${value}`).join(" · ");
}

function retrieval({ pick, given, mode }) {
  if (!pick) return "The library was searched, and no skill fitted.";
  return `The library was searched, and ${pick} fitted. It was ${(given ?? mode === "on") ? "" : "not "}given to the model.`;
}

function library({ call, hits, packages }) {
  if (call === "list") return "The library's skills were listed.";
  if (call === "search") return `A search of the library found ${hits?.join(", ") || "nothing"}.`;
  if (!packages) return "A skill was asked for that the library does not have.";
  return `${call === "file" ? "A file of the" : "The"} skill ${packages.join(", ")} was read.`;
}

function memory({ by, error, found, kept, proposal }) {
  if (error) return `The memory writer failed (${error}).`;
  if (by === "writer") return `The memory writer read the chat. Memories found: ${found ?? 0}. Kept: ${kept ?? 0}.`;
  return by === "admin" ? "You applied a proposed memory." : `The model ${proposal ? "proposed" : "kept"} a memory.`;
}

function reader({ session, model, ...answers }) {
  const shares = Object.entries(answers).map(([question, share]) => `${question} ${percent(share)}`);
  return `The reader (${model}) weighed the chat: ${shares.join(", ")}.`;
}

const SENTENCES = {
  retrieval,
  library,
  memory,
  reader,
  ask: ({ texts, model }) => `A decider${model ? ` (${model})` : ""} was asked about ${texts} text(s).`,
  systemone: ({ questions, model }) => `A decider (${model}) answered ${questions} question(s).`,
  drive: ({ texts, seconds }) => `A script had ${texts} text(s) read by a decider, over ${seconds} s.`,
  judge: ({ label, p, model }) => `The judge (${model}) read a run's output as "${label}", at ${percent(p)}.`,
  block: ({ worker, tool, ok, ms }) => `The worker ${worker} ran ${tool}, which ${ok ? "worked" : "failed"} after ${ms} ms.`,
  proposal: ({ packages }) => `The model proposed a change to ${packages?.join(", ") || "its memories"}.`,
  document: ({ name, version }) => `Version ${version} of ${name} was saved.`,
};

export function details({ id, at, kind, ...fields }) {
  const summary = (SENTENCES[kind] ?? listed)(fields) || `A row of the kind "${kind}"`;
  return h("details", {}, h("summary", {}, summary), h("pre", {}, JSON.stringify(fields, null, 2)));
}
