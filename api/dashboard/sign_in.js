// The form opens over the screen, so nothing that was being typed there is lost.
import { action, form } from "./actions.js";
import { field, h, heading } from "./ui.js";

const HELP = "Use the link that the server printed as it started, or the token in the file admin-token in its home.";
let pending = null;

async function signIn(token) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ token }) };
  const response = await fetch("/dashboard/session", options).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (!response.ok) throw new Error((await response.json()).error.message);
}

export function askToSignIn() {
  pending ??= new Promise((resolve) => {
    const token = h("input", { type: "password", autocomplete: "current-password" });
    const output = h("div");
    const submit = async () => {
      await signIn(token.value);
      pending = null;
      dialog.onclose = null;
      dialog.close();
      dialog.remove();
      resolve();
    };
    const fields = form(action("Sign in", output, submit, "button.primary"), field("Admin token", token), output);
    const dialog = h("dialog.card", { ariaLabel: "Sign in" }, heading("Sign in", HELP), fields);
    dialog.onclose = () => dialog.showModal();
    document.body.append(dialog);
    dialog.showModal();
  });
  return pending;
}
