import { action, form } from "./actions.js";
import { call, events } from "./api.js";
import { Draft, keptDrafts } from "./drafts.js";
import { RULE_DRAFT } from "./rule_form.js";
import { fallbacksOf, guardsOf, packagesOf } from "./turns.js";
import { badge, bars, card, empty, facts, failure, field, fill, h, heading, row, select } from "./ui.js";

const TOOL_SETS = { "no tools": "", "a shell and files": "bash(command)\nread(path)\nwrite(path, content)" };
const TOOLS_HINT = "One a line, as name(argument, argument). Or paste a client's list of tools, as JSON.";
const ENDINGS = { length: ["cut at the limit", "warn"], tool_calls: ["finished with a call", "good"] };

function toolOf(line) {
  const [, name, given = ""] = /^([\w.-]+)\s*(?:\((.*)\))?$/.exec(line.trim()) ?? [];
  if (!name) throw new Error(`The tool "${line}" cannot be read. Write it as name(argument, argument).`);
  const required = given.split(",").map((key) => key.trim()).filter(Boolean);
  const properties = Object.fromEntries(required.map((key) => [key, { type: "string" }]));
  return { type: "function", function: { name, parameters: { type: "object", properties, required } } };
}

function toolsOf(text) {
  if (!text.trim().startsWith("[")) return text.split("\n").filter((line) => line.trim()).map(toolOf);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`The tools are not valid JSON: ${error.message}`);
  }
}

function planned(plan) {
  const pairs = {
    Profile: plan.profile,
    Class: plan.class,
    "Decided by": plan.decided_by === "default" ? "the profile's default: no decider was sure" : plan.decided_by,
    Packages: packagesOf(plan),
    "Guards that acted": guardsOf(plan),
  };
  const reasons = Object.fromEntries(plan.left_out.map(({ name, reason }) => [name, reason]));
  const leftOut = plan.left_out.length > 0 && [h("h2", {}, "Left out"), facts(reasons)];
  const note = plan.note && !plan.shadow ? h("pre", {}, plan.note.trim()) : empty("This turn gets no note.");
  return [card("The plan", fallbacksOf(plan), facts(pairs), bars(plan.probs), leftOut), card("The hidden note", note)];
}

function answer(title, request, onPlan) {
  const [state, thoughts, text] = [h("div", { role: "status" }), h("p.soft.lines"), h("pre")];
  const shown = card(title, state, thoughts, text);
  const become = (words, tone) => state.textContent !== words && fill(state, badge(words, tone));
  async function read() {
    let ending = null;
    for await (const event of events("try", request)) {
      if (event.plan) onPlan(event.plan);
      for (const { delta, finish_reason: reason } of event.choices ?? []) {
        const calls = (delta.tool_calls ?? []).map(({ function: { name, arguments: given } }) => {
          return (name ? `\n${name} ` : "") + (given ?? "");
        });
        thoughts.append(delta.reasoning_content ?? "");
        text.append(delta.content ?? "", ...calls);
        if (text.textContent || thoughts.textContent) become("running", "warn");
        ending = reason ?? ending;
      }
    }
    if (!ending) throw new Error("The answer broke off.");
    become(...(ENDINGS[ending] ?? ["finished", "good"]));
  }
  become("waiting");
  shown.done = read().catch((error) => {
    if (request.signal.aborted) return become("stopped", "warn");
    become("failed", "bad");
    shown.append(failure(error));
  });
  return shown;
}

async function draftsUnder(key) {
  if (!keptDrafts().includes(key)) return {};
  const { saves } = await (await Draft.open(key)).merged();
  return Object.fromEntries(saves.map(({ name, document }) => [name, document]));
}

// What was typed outlasts a visit to the draft that is being tried.
function remembered(name, control) {
  control.value = sessionStorage[`try:${name}`] ?? control.value;
  control.addEventListener("input", () => (sessionStorage[`try:${name}`] = control.value));
  return control;
}

export async function tryPrompt({ detail, signal }) {
  const { document } = await call("documents/profiles");
  const prompt = remembered("prompt", h("textarea", { rows: 3, placeholder: "Make a page that converts units" }));
  const tools = remembered("tools", h("textarea", { rows: 3, "data-path": "tools" }));
  const profile = select(["auto", ...Object.keys(document.profiles)]);
  const triable = keptDrafts().filter((key) => key !== RULE_DRAFT); // a rule is tried by its own form
  const draftChoices = Object.fromEntries(triable.map((key) => [key, `the draft of ${key}`]));
  const draft = select({ "": "what is live", ...draftChoices }, detail);
  const limit = h("input", { type: "number", min: 1, value: 300, "data-path": "max_tokens" });
  const output = h("div.stack.answers");
  let running = new AbortController();
  const stop = h("button", { type: "button", hidden: true, onclick: () => running.abort() }, "Stop");

  async function run() {
    running.abort();
    const mine = (running = new AbortController());
    if (!prompt.value.trim()) throw new Error("Write a prompt first.");
    const messages = [{ role: "user", content: prompt.value }];
    const settings = { max_tokens: Number(limit.value), temperature: 0, stream: true };
    const body = { messages, tools: toolsOf(tools.value), ...settings };
    const guided = { ...body, drafts: await draftsUnder(draft.value) };
    const headers = profile.value === "auto" ? {} : { "X-Tandem-Profile": profile.value };
    const ends = AbortSignal.any([signal, mine.signal]);
    const plan = h("div.columns");
    const answers = [
      answer("Through Tandem", { body: guided, headers, signal: ends }, (told) => fill(plan, planned(told))),
      answer("The raw model", { body, headers: { "X-Tandem": "raw" }, signal: ends }, () => {}),
    ];
    fill(output, h("div.columns", {}, answers), plan);
    stop.hidden = false;
    stop.scrollIntoView({ block: "start" }); // on a phone, the answers are below the fold
    Promise.all(answers.map((shown) => shown.done)).then(() => mine === running && (stop.hidden = true));
  }

  const toolSet = ([name, text]) => {
    const onclick = () => Object.assign(tools, { value: text }).dispatchEvent(new Event("input"));
    return h("button", { type: "button", onclick }, name);
  };
  const fields = form(
    action("Run", output, run, "button.primary"),
    field("Prompt", prompt),
    field("Tools", tools, TOOLS_HINT),
    row(Object.entries(TOOL_SETS).map(toolSet)),
    h("div.fields", {}, field("Against", draft), field("Profile", profile), field("Answer's limit, in tokens", limit)),
  );
  fields.lastChild.append(stop);
  return [heading("Try a prompt", "What Tandem adds, why, and what difference it makes."), card("", fields), output];
}
