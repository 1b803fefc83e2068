import { action, poll, view } from "./actions.js";
import { call } from "./api.js";
import { actorState, card, fill, gib, h, heading, table } from "./ui.js";

const LOAD_WAIT_MS = 30 * 60_000;

export async function models({ signal }) {
  const output = h("div");
  function switcher({ name, state }) {
    const [label, verb] = state === "ready" ? ["Unload", "unload"] : ["Load", "load"];
    const button = action(label, output, async () => {
      fill(output);
      await call(`models/${verb}`, { body: { name }, waitMs: LOAD_WAIT_MS }).finally(list.refresh);
    });
    button.dataset.key = "switch";
    return button;
  }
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
