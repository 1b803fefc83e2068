// The screens, and the address that picks one.
import { call } from "./api.js";
import { classes } from "./classes.js";
import { deciders } from "./deciders.js";
import { documents } from "./documents.js";
import { keptDrafts } from "./drafts.js";
import { evals } from "./evals.js";
import { guards } from "./guards.js";
import { journal } from "./journal.js";
import { memories } from "./memories.js";
import { models } from "./models.js";
import { overview } from "./overview.js";
import { packages } from "./packages.js";
import { proposals } from "./proposals.js";
import { RULE_DRAFT } from "./rule_form.js";
import { session } from "./session.js";
import { tryPrompt } from "./try.js";
import { failure, fill, h, heading, row } from "./ui.js";

const LISTED = {
  overview: ["Overview", overview],
  models: ["Models", models],
  guards: ["Guards and rules", guards],
  packages: ["Packages", packages],
  classes: ["Classes", classes],
  try: ["Try a prompt", tryPrompt],
  proposals: ["Proposals", proposals],
  evals: ["Evals", evals],
  deciders: ["Deciders", deciders],
  journal: ["Journal", journal],
  memories: ["Memories", memories],
  documents: ["Documents", documents],
};
const SCREENS = { ...LISTED, session: ["Session", session] };
const [main, nav, drafts] = ["main", "nav", "#drafts"].map((selector) => document.querySelector(selector));
let leaving = new AbortController();

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [path, query] = location.hash.slice(2).split("?");
  const [wanted, detail = ""] = path.split("/");
  const name = Object.hasOwn(SCREENS, wanted) ? wanted : wanted === RULE_DRAFT ? "guards" : "overview";
  const [title, screen] = SCREENS[name];
  const item = ([key, [words]]) => h("a", { href: `#/${key}`, ariaCurrent: key === name ? "page" : null }, words);
  fill(nav, Object.entries(LISTED).map(item));
  document.title = `${title} · Tandem`;
  main.ariaBusy = "true";
  let shown;
  try {
    shown = await screen({ detail: decodeURIComponent(detail), query: new URLSearchParams(query), signal });
  } catch (error) {
    shown = [heading(title, ""), failure(error), row(h("button", { onclick: show }, "Try again"))];
  }
  if (signal.aborted) return;
  main.replaceChildren();
  fill(main, shown).ariaBusy = "false";
  main.focus({ preventScroll: true });
  scrollTo(0, history.state?.scrolled ?? 0);
}

function listDrafts() {
  const keys = keptDrafts();
  fill(drafts, keys.length > 0 && ["Not saved:", keys.map((key) => h("a", { href: `#/${encodeURI(key)}` }, key))]);
}

function shade() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const chosen = (document.documentElement.dataset.shade = localStorage.theme || system);
  document.querySelector(".editor")?.classList.toggle("jse-theme-dark", chosen === "dark");
}

document.querySelector("#theme").onclick = () => {
  localStorage.theme = document.documentElement.dataset.shade === "dark" ? "light" : "dark";
  shade();
};
document.querySelector("#sign-out").onclick = async () => {
  try {
    await call("/dashboard/session", { method: "DELETE" });
  } catch (error) {
    return main.prepend(failure({ message: `You are still signed in. ${error.message}` }));
  }
  main.replaceChildren();
  show();
};
matchMedia("(prefers-color-scheme: dark)").onchange = shade;
// So that Back returns to the same place, though the screen is drawn anew.
history.scrollRestoration = "manual";
addEventListener("click", () => history.replaceState({ ...history.state, scrolled: scrollY }, ""), { capture: true });
// A reload, or the menu's link to the screen that is open, asks for what is so now.
const forgetRows = () => history.replaceState({ ...history.state, top: undefined }, "");
if (performance.getEntriesByType("navigation")[0]?.type === "reload") forgetRows();
nav.addEventListener("click", (event) => {
  if (event.target.hash !== location.hash || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  forgetRows();
  show();
});
addEventListener("hashchange", show);
addEventListener("drafts", listDrafts);
addEventListener("beforeunload", (event) => keptDrafts().length > 0 && event.preventDefault());
shade();
listDrafts();
show();
