// Tandem's playtest kit, for use inside a page that has window.tandem_state():
//   await LayaDrive.play({keys: {run: "ArrowRight", jump: "Space"}, reset: () => restart()})
// A script cannot make trusted input, so its key events are synthetic; `laya_drive.py browser` presses real keys.
(() => {
  const STILL_STEPS = 6; // after this many in one place, every action is tried before it is called a stuck spot
  const TRIES_OF_EACH = 2;
  const ASK_EVERY_MS = 105; // a driver session may ask 10 times a second
  const ownAddress = globalThis.document?.currentScript?.src.split("/v1/laya/kit/");
  const servedFrom = ownAddress?.length === 2 ? ownAddress[0] : "http://127.0.0.1:8000";
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  async function post(url, path, body) {
    const failed = (cause, type) =>
      Object.assign(new Error(`The call to Tandem failed on this machine (${cause}); your code is not the cause.`), { type });
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const signal = AbortSignal.timeout((body.deadline_ms ?? 15000) + 2000);
    const response = await fetch(url + path, { ...options, signal }).catch((error) => {
      throw failed(error.message, error.name === "TimeoutError" ? "busy" : "");
    });
    const answer = await response.json().catch(() => ({}));
    if (!response.ok) throw failed(answer.error?.message ?? `HTTP ${response.status}`, answer.error?.type);
    return answer;
  }

  const ask = (question, text, { url = servedFrom, ...fields } = {}) => post(url, "/v1/laya/ask", { question, text, ...fields });

  function spotOf(state) {
    const place = "x" in state || "y" in state ? state : (state.pos ?? (typeof state.player === "string" ? null : state.player));
    if (place === undefined || place === null) return null;
    const axes = ["x", "y", "z"].filter((axis) => place[axis] !== undefined);
    return axes.map((axis) => `${axis}=${Math.round(place[axis] * 10) / 10}`).join(", ") || JSON.stringify(place);
  }

  const progressOf = (state) => JSON.stringify(spotOf(state) ? [spotOf(state), state.level, state.board, state.score] : state);

  function endingOf(state) {
    if (state.won || state.win) return "won";
    return state.dead || state.over || state.lost || state.game_over || state.lives === 0 ? "died" : null;
  }

  async function press(name, holdMs) {
    const key = name === "Space" ? " " : name.replace(/^Key(.)$/, (_, letter) => letter.toLowerCase());
    const init = { key, code: /^[a-z]$/i.test(name) ? `Key${name.toUpperCase()}` : name, bubbles: true, cancelable: true };
    const target = document.activeElement ?? document.body;
    if (name) target.dispatchEvent(new KeyboardEvent("keydown", init));
    await sleep(holdMs);
    if (name) target.dispatchEvent(new KeyboardEvent("keyup", init));
  }

  async function run(choose, { keys, steps, holdMs, fallback, state: read }, played) {
    const names = Object.keys(keys);
    let state = await read();
    for (let step = 0, still = 0; ; step++) {
      const probe = Math.floor((still - STILL_STEPS) / TRIES_OF_EACH);
      const outcome = endingOf(state) ?? (probe >= names.length ? "stuck" : step >= steps && probe < 0 ? "out of steps" : null);
      if (outcome) return { outcome, spot: spotOf(state), steps: step };
      const action = probe >= 0 ? names[probe] : names.length === 1 ? names[0] : await choose(state);
      if (action === null) played.late++;
      const [place, lives] = [progressOf(state), state.lives];
      await press(keys[action ?? fallback ?? names[0]], holdMs);
      state = await read();
      if (state.lives < lives && !endingOf(state)) played.deaths++;
      still = progressOf(state) === place ? still + 1 : 0;
    }
  }

  async function runs(choose, options) {
    const played = { episodes: 0, steps: 0, wins: 0, deaths: 0, stuck: 0, late: 0, ends: [] };
    while (played.episodes < (options.reset ? options.episodes : 1)) {
      await options.reset?.();
      const end = await run(choose, options, played);
      const again = end.spot && played.ends.some(({ outcome, spot }) => outcome === end.outcome && spot === end.spot);
      const count = { won: "wins", died: "deaths", stuck: "stuck" }[end.outcome];
      if (count) played[count]++;
      played.episodes++;
      played.steps += end.steps;
      played.ends.push(end);
      if (again) break;
    }
    return played;
  }

  async function play(given) {
    const defaults = { url: servedFrom, question: "Which action should the player take next to win?", actions: {} };
    const options = { ...defaults, episodes: 3, steps: 60, seed: 0, holdMs: 100, lateMs: 500, state: globalThis.tandem_state, ...given };
    if (!options.keys || !options.state) throw new Error("LayaDrive.play needs `keys`, and window.tandem_state().");
    const names = Object.keys(options.keys);
    const choices = Object.fromEntries(names.map((name) => [name, options.actions[name] ?? ""]));
    const session = Math.random().toString(36).slice(2);
    let [askedAt, seed] = [0, options.seed >>> 0];

    async function decide(state) {
      await sleep(askedAt + ASK_EVERY_MS - performance.now());
      askedAt = performance.now();
      const fields = { url: options.url, choices, session, deadline_ms: options.lateMs };
      try {
        return (await ask(options.question, JSON.stringify(state), fields)).label;
      } catch (error) {
        if (["busy", "loading", "rate_limit_error"].includes(error.type)) return null;
        throw error;
      }
    }

    function guess() {
      seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
      return names[Math.floor((seed / 2 ** 32) * names.length)];
    }

    const decider = await runs(decide, options);
    await post(options.url, "/v1/laya/drive/end", { session, summary: decider }).catch(() => {});
    const random = options.reset ? await runs(guess, options) : null;
    const ends = [...decider.ends, ...(random?.ends ?? [])];
    return { players: { decider, random }, stuck_spots: [...new Set(ends.filter((end) => end.outcome === "stuck").map((end) => end.spot))] };
  }

  globalThis.LayaDrive = { ask, play };
})();
