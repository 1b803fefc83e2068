import { call } from "./api.js";
import { action, badge, card, diff, empty, facts, fill, h, heading, packageLink, row, when } from "./ui.js";

const TONES = { pending: "warn", applied: "good" };
const ACTS = { replace: "replace in", append: "append in", "switch-off": "switch off", "switch-off-guard": "switch off the guard" };

function shown(proposal, refresh) {
  const output = h("div");
  const decide = (verb) => () => call(`proposals/${proposal.id}/${verb}`, {}).then(refresh);
  const evidence = Object.entries(proposal.evidence).map(([key, value]) => [key.replaceAll("_", " "), value === null ? null : String(value)]);
  const about = row(badge(proposal.status, TONES[proposal.status]), proposal.stale && badge("stale", "bad"), ACTS[proposal.mode], proposal.mode === "switch-off-guard" ? proposal.package : packageLink(proposal.package), h("span.soft", {}, when(proposal.created_at)));
  if (proposal.status !== "pending") return card(proposal.title, about);
  return card(
    proposal.title,
    about,
    h("p", {}, proposal.reason),
    h("div.columns", {}, diff(proposal.diff), facts(Object.fromEntries(evidence))),
    proposal.text && h("p.soft", {}, "To measure it first: ", h("code", {}, `tandem eval ${proposal.package} --proposal ${proposal.id}`)),
    row(action("Apply", output, decide("apply"), "button.primary"), action("Reject", output, decide("reject"))),
    output,
  );
}

export async function proposals() {
  const list = h("div.stack");
  async function refresh() {
    const found = (await call("proposals")).proposals;
    fill(list, found.length ? found.map((proposal) => shown(proposal, refresh)) : card("", empty("No proposals. The model makes one when a package has misled it.")));
  }
  await refresh();
  return [heading("Proposals", "Changes to packages that the model or tandem tune suggests. Nothing changes until you apply one."), list];
}
