import { call } from "./api.js";
import { action, badge, bars, card, empty, field, fill, form, gib, h, heading, row, select, table } from "./ui.js";

const TONES = { ready: "good", loading: "warn", failed: "bad", refused: "bad" };

function askForm(names) {
  const [question, choices] = [h("input", { maxLength: 400, value: "Does this log show a failure?" }), h("input", { placeholder: "failure, clean" })];
  const [text, model, output] = [h("textarea", { rows: 4 }), select(["auto", ...names]), h("div.stack", { role: "status" })];
  const ask = async () => {
    const labels = choices.value.split(",").map((label) => label.trim()).filter(Boolean);
    const answer = await call("/v1/laya/ask", { question: question.value, text: text.value, model: model.value, choices: labels.length ? labels : null });
    fill(output, row(h("strong", {}, answer.label), badge(answer.sure ? "sure" : "unsure", answer.sure ? "good" : "warn"), `${answer.model}, ${answer.ms} ms`), bars(answer.probs));
  };
  const fields = [row(field("Question", question), field("Choices (none: yes or no)", choices), field("Model", model)), field("Text", text)];
  return card("Ask one", form(action("Ask", output, ask, "button.primary"), fields), output);
}

export async function deciders() {
  const [list, output] = [h("div"), h("div")];
  function switcher({ name, state, load }) {
    const verb = state === "ready" ? "unload" : "load";
    return load ? action(verb === "load" ? "Load" : "Unload", output, () => call(`deciders/${name}/${verb}`, {}).then(() => fill(output)).finally(refresh)) : h("span.soft", {}, "the served model");
  }
  const columns = {
    Name: (decider) => decider.name,
    State: (decider) => [badge(decider.state, TONES[decider.state]), h("p.soft", {}, decider.problem)],
    Loads: (decider) => h("span.together", {}, decider.load?.replace("_", " ") ?? "–"),
    Device: (decider) => decider.device ?? "–",
    Claim: (decider) => h("span.together", {}, gib(decider.claim_bytes)),
    "Measured now": (decider) => gib(decider.resident_bytes),
    "Measured peak": (decider) => gib(decider.peak_bytes),
    Action: switcher,
  };
  async function refresh() {
    const found = (await call("deciders")).deciders;
    fill(list, found.length ? table(columns, found, "") : empty("This server was started with --deciders none."));
    return found.map((decider) => decider.name);
  }
  const names = await refresh();
  return [heading("Deciders", "Small models that answer typed questions in the big model's gaps."), card("", list, output), names.length > 0 && askForm(names)];
}
