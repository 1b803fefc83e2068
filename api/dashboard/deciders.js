import { action, form, poll, show, view } from "./actions.js";
import { call } from "./api.js";
import { loadSwitch } from "./loading.js";
import { actorState, badge, bars, card, field, gib, h, heading, row, select, table } from "./ui.js";

const SHAPES = { "": "yes or no", choices: "one of several choices", scale: "a score, on levels from low to high" };
const CUT = "The rest, from the middle, did not count towards this answer.";

function answered(answer, levels) {
  const probs = Object.entries(answer.probs).map(([label, p]) => [levels?.[label] ?? label, p]);
  const certainty = badge(answer.sure ? "sure" : "unsure", answer.sure && !answer.clipped ? "good" : "warn");
  const score = levels && `score ${answer.score.toFixed(2)}, of 0 to ${levels.length - 1};`;
  return [
    row(h("strong", {}, answer.label), certainty, score, ` ${answer.model}, ${answer.ms} ms`),
    answer.clipped && h("p.warning", {}, `It read ${answer.read_chars} of ${answer.chars} characters. ${CUT}`),
    bars(Object.fromEntries(probs)),
  ];
}

function askForm(names) {
  const question = h("input", { value: "Does this log show a failure?", "data-path": "question" });
  const [shape, model] = [select(SHAPES), select(["auto", ...names])];
  const options = h("input", { placeholder: "failure, clean", "data-path": "choices scale" });
  options.oninput = () => (shape.value ||= "choices");
  const seconds = h("input", { type: "number", min: 1, max: 60, value: 15 });
  const [text, output] = [h("textarea", { rows: 4 }), h("div.stack", { role: "status" })];
  async function ask() {
    const labels = options.value.split(",").map((label) => label.trim()).filter(Boolean);
    if (shape.value && labels.length < 2) throw new Error("Give two or more choices or levels, with commas between.");
    if (!(seconds.value > 0 && seconds.value <= 60)) throw new Error("A question may take from 1 to 60 seconds.");
    const body = { question: question.value, text: text.value, model: model.value, deadline_ms: seconds.value * 1000 };
    if (shape.value) body[shape.value] = labels;
    show(output, answered(await call("/v1/laya/ask", { body }), body.scale));
  }
  const settings = { "Answer with": shape, "Choices or levels": options, Model: model, "Seconds allowed": seconds };
  const fields = [
    field("Question", question),
    h("div.fields", {}, Object.entries(settings).map(([label, control]) => field(label, control))),
    field("Text", text),
  ];
  return card("Ask one", form(action("Ask", output, ask, "button.primary"), fields), output);
}

export async function deciders({ signal }) {
  const output = h("div");
  function switcher(decider) {
    if (!decider.load) return h("span.soft", {}, "the served model");
    return loadSwitch("decider", decider, (verb) => [`deciders/${decider.name}/${verb}`, {}], output, () => list.refresh());
  }
  const columns = {
    Name: (decider) => decider.name,
    State: actorState,
    Loads: (decider) => h("span.together", {}, decider.load?.replace("_", " ") ?? "–"),
    Device: (decider) => decider.device ?? "–",
    Claim: (decider) => h("span.together", {}, gib(decider.claim_bytes)),
    "Measured now": (decider) => gib(decider.resident_bytes),
    "Measured peak": (decider) => gib(decider.peak_bytes),
    Action: switcher,
  };
  const read = async () => (await call("deciders")).deciders;
  const first = await read();
  const list = view(async (known) => table(columns, known ?? (await read()), "It was started with --deciders none."));
  await list.refresh(first);
  poll(signal, 2000, () => list.refresh());
  return [
    heading("Deciders", "Small models that answer typed questions in the big model's gaps."),
    card("", list, output),
    first.length > 0 && askForm(first.map((decider) => decider.name)),
  ];
}
