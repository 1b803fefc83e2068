import { view, whileTyping } from "./actions.js";
import { call } from "./api.js";
import { measured } from "./evals.js";
import { namingForm } from "./naming.js";
import { packageScreen, readPackage, tokens } from "./package.js";
import { badge, card, field, h, heading, link, table } from "./ui.js";

function listing(found) {
  const columns = {
    Name: (item) => Object.assign(link("packages", item.name), { title: item.description }),
    Kind: (item) => item.kind,
    Source: (item) => (item.source === "inline" ? "inline" : "skill file"),
    Switch: (item) => badge(item.enabled ? "on" : "off", item.enabled ? "good" : "bad"),
    General: (item) => (item.general ? "yes" : "–"),
    Tokens: (item) => h("span.together", {}, tokens(item, found), " ", item.cut && badge("cut", "warn")),
    Classes: (item) => item.classes.join(", ") || "–",
    "In prompts": ({ reach }) => (reach.obstacle ? h("span.warn", {}, "No. ", reach.obstacle) : "Yes"),
    "24 h": (item) => item.uses_24h,
    "7 d": (item) => item.uses_7d,
    Eval: (item) => measured(item.eval),
  };
  const counted = found.estimated ? "Token counts (~) are estimates." : "Tokens are the engine's own count.";
  const rest = found.packages.length < found.total ? " A search finds the others." : "";
  return [
    table(columns, found.packages, "No package matches. Try other words."),
    h("p.soft", {}, `${found.packages.length} of ${found.total}.${rest} ${counted}`),
    found.problems.map((problem) => h("p.warn", {}, `${problem.path}: ${problem.message}`)),
  ];
}

async function list() {
  const search = h("input", { type: "search", maxLength: 1000, placeholder: "A name, or a task in plain words" });
  const results = view(async () => listing(await call(`packages?q=${encodeURIComponent(search.value)}`)));
  whileTyping(search, results.refresh);
  await results.refresh();
  return [
    heading("Packages", "The texts that the router may put into a turn's note."),
    namingForm("packages", "package", readPackage),
    card("", field("Search", search), results),
  ];
}

export const packages = ({ detail }) => (detail ? packageScreen(detail) : list());
