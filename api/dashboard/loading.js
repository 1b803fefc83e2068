// The button that loads or unloads a model or a decider, and the sign that it is at work.
import { action } from "./actions.js";
import { call } from "./api.js";
import { fill, h } from "./ui.js";

const WAIT_MS = 30 * 60_000;
// By "kind name". It outlasts the table, which is drawn anew all the time, and a visit to another screen.
const underWay = new Map();

function sign(verb, requests) {
  if (verb === "load") return "It is being loaded.";
  if (!requests) return "It is being unloaded.";
  return `It is unloaded once ${requests === 1 ? "its request has" : `its ${requests} requests have`} ended.`;
}

// `request(verb)` gives the path and the body.
export function loadSwitch(kind, { name, state, requests }, request, output, refresh) {
  const key = `${kind} ${name}`;
  const verb = underWay.get(key) ?? (state === "ready" ? "unload" : "load");
  const button = action(verb === "load" ? "Load" : "Unload", output, async () => {
    const [path, body] = request(verb);
    fill(output);
    underWay.set(key, verb);
    refresh();
    try {
      await call(path, { body, waitMs: WAIT_MS });
    } finally {
      underWay.delete(key);
      await refresh();
    }
  });
  button.dataset.key = "switch";
  if (!underWay.has(key)) return button;
  button.ariaDisabled = "true";
  return [button, h("p.warn", { role: "status" }, sign(verb, requests))];
}
