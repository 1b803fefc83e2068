// The screens, the address that picks one, and signing in.
import { call } from "./api.js";
import { deciders } from "./deciders.js";
import { documents } from "./documents.js";
import { journal } from "./journal.js";
import { memories } from "./memories.js";
import { overview } from "./overview.js";
import { packages } from "./packages.js";
import { proposals } from "./proposals.js";
import { tryPrompt } from "./try.js";
import { action, card, failure, field, fill, form, h, heading, row } from "./ui.js";

const SCREENS = {
  overview: ["Overview", overview],
  packages: ["Packages", packages],
  proposals: ["Proposals", proposals],
  deciders: ["Deciders", deciders],
  try: ["Try a prompt", tryPrompt],
  documents: ["Documents", documents],
  journal: ["Journal", journal],
  memories: ["Memories", memories],
};
const [main, nav, signOut] = ["main", "nav", "#sign-out"].map((selector) => document.querySelector(selector));
let leaving = new AbortController();

function signIn() {
  const token = h("input", { type: "password", autocomplete: "current-password" });
  const output = h("div");
  const submit = action("Sign in", output, () => call("/dashboard/session", { token: token.value }).then(show), "button.primary");
  const help = "Use the link that the server printed as it started, or the token in the file admin-token in its home folder.";
  return h("div.stack.narrow", {}, heading("Sign in", help), card("", form(submit, field("Admin token", token), output)));
}

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [wanted, detail = ""] = location.hash.slice(2).split("/");
  const name = Object.hasOwn(SCREENS, wanted) ? wanted : "overview";
  const current = (key) => (key === name ? { ariaCurrent: "page" } : {});
  fill(nav, Object.entries(SCREENS).map(([key, [title]]) => h("a", { href: `#/${key}`, ...current(key) }, title)));
  document.title = `${SCREENS[name][0]} · Tandem`;
  main.ariaBusy = "true";
  let [shown, signedOut] = [null, false];
  try {
    shown = await SCREENS[name][1]({ detail: decodeURIComponent(detail), signal });
  } catch (error) {
    signedOut = error.status === 401;
    shown = signedOut ? signIn() : [heading(SCREENS[name][0], ""), failure(error), row(h("button", { onclick: show }, "Try again"))];
  }
  if (signal.aborted) return;
  nav.hidden = signOut.hidden = signedOut;
  fill(main, shown).ariaBusy = "false";
  (signedOut ? main.querySelector("input") : main).focus({ preventScroll: true });
  scrollTo(0, 0);
}

document.documentElement.dataset.theme = localStorage.theme ?? "";
document.querySelector("#theme").onclick = () => {
  const dark = localStorage.theme ? localStorage.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.dataset.theme = localStorage.theme = dark ? "light" : "dark";
};
signOut.onclick = () => call("/dashboard/session", undefined, "DELETE").finally(show);
addEventListener("hashchange", show);
show();
