import { action } from "./actions.js";
import { call } from "./api.js";
import { interval, tuned } from "./evals.js";
import { badge, card, diff, empty, facts, fill, h, heading, link, notice, row, when } from "./ui.js";

const TONES = { pending: "warn", applied: "good" };
const ACTS = {
  replace: "replace in",
  append: "append in",
  "switch-off": "switch off",
  "switch-off-guard": "switch off, in every profile, the guard",
  memory: "keep as a memory",
};

function evidence(proposal) {
  const measured = tuned(proposal.evidence);
  if (measured) return facts({ cases: proposal.evidence.cases, gain: interval(measured) });
  if (proposal.mode === "memory") return facts({ for: proposal.evidence.account || "you" });
  const said = ([key, value]) => [key.replaceAll("_", " "), value === null ? null : String(value)];
  return facts(Object.fromEntries(Object.entries(proposal.evidence).map(said)));
}

// One that is decided stays where it is, whole, so that the next does not slide under the pointer.
function shown(proposal) {
  const [output, buttons] = [h("div"), row()];
  const status = h("span", {}, badge(proposal.status, TONES[proposal.status]));
  const decide = (verb) => async () => {
    const decided = await call(`proposals/${proposal.id}/${verb}`, { body: {} });
    fill(status, badge(decided.status, TONES[decided.status]));
    fill(buttons, notice(`It has been ${decided.status}.`));
    fill(output);
  };
  const isPending = proposal.status === "pending";
  if (isPending) {
    const apply = action("Apply", output, decide("apply"), "button.primary");
    fill(buttons, apply, action("Reject", output, decide("reject")));
  }
  const isOfPackage = !["switch-off-guard", "memory"].includes(proposal.mode);
  const subject = isOfPackage ? link("packages", proposal.package) : proposal.package;
  const change = proposal.diff ? diff(proposal.diff) : proposal.text && h("pre", {}, proposal.text);
  const command = `tandem eval ${proposal.package} --proposal ${proposal.id}`;
  return card(
    proposal.title,
    row(status, proposal.stale && badge("stale", "bad"), ACTS[proposal.mode], subject, when(proposal.created_at)),
    h("p", {}, proposal.reason),
    h("div.columns", {}, change, evidence(proposal)),
    isPending && isOfPackage && proposal.text && h("p.soft", {}, "To measure it first: ", h("code", {}, command)),
    buttons,
    output,
  );
}

export async function proposals() {
  const found = (await call("proposals")).proposals;
  const meaning = "Changes that the model or tandem tune suggests: all that wait for you, and the latest 100 decided.";
  const none = card("", empty("No proposals. The model makes one when a package has misled it."));
  return [heading("Proposals", meaning), found.length ? found.map(shown) : none];
}
