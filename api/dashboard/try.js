import { call, streamChat } from "./api.js";
import { action, badge, bars, card, empty, facts, failure, field, fill, form, h, heading, row, select } from "./ui.js";

function tool(name, ...required) {
  const properties = Object.fromEntries(required.map((key) => [key, { type: "string" }]));
  return { type: "function", function: { name, parameters: { type: "object", properties, required } } };
}
const TOOLS = { "no tools": undefined, "a shell and files": [tool("bash", "command"), tool("write", "path", "content")] };

function planned(plan) {
  const guards = Object.entries(plan.guards);
  const pairs = {
    Profile: plan.profile,
    Class: plan.class,
    "Decided by": plan.decided_by,
    Packages: plan.packages.length ? plan.packages.map((name) => badge(name, "good")) : "none",
    Guards: guards.length ? guards.map(([name, mode]) => (mode === "on" ? badge(name, "good") : badge(`${name} (shadow)`))) : "none",
  };
  const reasons = plan.left_out.length > 0 && [h("h2", {}, "Left out"), facts(Object.fromEntries(plan.left_out.map(({ name, reason }) => [name, reason])))];
  return [card("The plan", facts(pairs), bars(plan.probs), reasons), card("The hidden note", plan.note ? h("pre", {}, plan.note.trim()) : empty("This turn gets no note."))];
}

export async function tryPrompt({ signal }) {
  const { document } = await call("documents/profiles");
  const prompt = h("textarea", { rows: 3, placeholder: "Make a page that converts Celsius to Fahrenheit" });
  const [tools, profile] = [select(Object.keys(TOOLS)), select(["auto", ...Object.keys(document.profiles)])];
  const [limit, output] = [h("input", { type: "number", min: 1, value: 300 }), h("div.stack")];
  let running = new AbortController();

  function answer(title, body, headers) {
    const text = h("pre");
    const shown = card(title, text);
    streamChat(body, headers, AbortSignal.any([signal, running.signal]), (piece) => text.append(piece)).catch((error) => shown.append(failure(error)));
    return shown;
  }
  async function run() {
    running.abort();
    running = new AbortController();
    if (!prompt.value.trim()) throw new Error("Write a prompt first.");
    const body = { messages: [{ role: "user", content: prompt.value }], tools: TOOLS[tools.value], max_tokens: Number(limit.value), temperature: 0 };
    const guided = { "X-Tandem": "fresh", ...(profile.value !== "auto" && { "X-Tandem-Profile": profile.value }) };
    const plan = await call("explain", body, "POST", guided);
    const answers = [answer("With the note", body, guided), answer("The raw model", body, { "X-Tandem": "raw" })];
    fill(output, h("div.columns", {}, planned(plan)), h("div.columns", {}, answers));
  }
  const fields = [field("Prompt", prompt), row(field("The client has", tools), field("Profile", profile), field("Answer's limit, in tokens", limit))];
  return [heading("Try a prompt", "What the router would add, why, and what difference it makes."), card("", form(action("Run", output, run, "button.primary"), fields)), output];
}
