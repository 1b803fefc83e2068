import { poll, view } from "./actions.js";
import { call } from "./api.js";
import { loadSwitch } from "./loading.js";
import { actorState, card, gib, h, heading, table } from "./ui.js";

export async function models({ signal }) {
  const output = h("div");
  const switcher = (model) =>
    loadSwitch("model", model, (verb) => [`models/${verb}`, { name: model.name }], output, () => list.refresh());
  const columns = {
    Name: (model) => [model.name, model.model !== model.name && h("p.soft", {}, model.model)],
    For: (model) => model.use,
    From: (model) => model.store ?? "–",
    "On disk": (model) => h("span.together", {}, gib(model.size_bytes)),
    State: actorState,
    "Runs in": (model) => (model.precision ? `${model.precision}, ${model.context_tokens} tokens` : "–"),
    Claim: (model) => h("span.together", {}, gib(model.claim_bytes)),
    Requests: (model) => model.requests,
    Action: switcher,
  };
  const none = "There is no model on this machine. Get one with tandem models pull.";
  const list = view(async () => table(columns, (await call("models")).models, none));
  await list.refresh();
  poll(signal, 2000, () => list.refresh());
  return [
    heading("Models", "A request loads the model that it names. An idle one is unloaded when its memory is wanted."),
    card("", list, output),
  ];
}
