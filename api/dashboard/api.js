// Calls to the server. One that meets an ended sign-in waits for a new one, and is then made again.
import { askToSignIn } from "./sign_in.js";

const NO_ANSWER = "The server does not answer. Check that it is running, then try again.";
const WAIT_MS = 90_000;

async function send(path, { body, method = body ? "POST" : "GET", headers, signal, waitMs }) {
  const url = path.startsWith("/") ? path : `/v1/conductor/${path}`;
  for (;;) {
    const response = await fetch(url, {
      method,
      headers: { "Content-Type": "application/json", ...headers },
      body: body && JSON.stringify(body),
      signal: signal ?? AbortSignal.timeout(waitMs ?? WAIT_MS),
    }).catch((error) => {
      throw signal?.aborted ? error : new Error(NO_ANSWER);
    });
    if (response.ok) return response;
    if (response.status !== 401) throw await refusal(response);
    await askToSignIn();
  }
}

// A refused request names its fields as "place: reason; place: reason.", and a form has its own words for them.
function faultsIn({ message, param }) {
  const places = /(?:^|; )(the body|[a-z_]+(?:\.[\w-]+)*): /;
  const [before, ...parts] = message.split(places);
  if (before || !(parts[0] === "the body" || parts[0]?.split(".")[0] === param)) return undefined;
  const paths = parts.filter((_, index) => index % 2 === 0);
  return paths.map((path, index) => ({ path: path === "the body" ? "" : path, message: parts[index * 2 + 1] }));
}

async function refusal(response) {
  const { error } = await response.json().catch(() => ({}));
  const message = error?.message ?? `The server answered ${response.status}.`;
  const faults = error?.faults ?? faultsIn({ ...error, message });
  return Object.assign(new Error(message), { status: response.status, faults });
}

export const call = async (path, options = {}) => (await send(path, options)).json();

export async function* events(path, options) {
  const reader = (await send(path, options)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    for (const line of lines.filter((line) => line.startsWith("data: {"))) {
      const event = JSON.parse(line.slice("data: ".length));
      if (event.error) throw new Error(event.error.message);
      yield event;
    }
  }
}
