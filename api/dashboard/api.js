export async function call(path, body, method = body ? "POST" : "GET", headers = {}) {
  const options = { method, headers: { "Content-Type": "application/json", ...headers }, body: body && JSON.stringify(body) };
  const response = await fetch(path.startsWith("/") ? path : `/v1/conductor/${path}`, options).catch(() => {
    throw new Error("The server does not answer. Check that it is running, then try again.");
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error.message), { status: response.status, faults: answer.error.faults });
  return answer;
}

export async function streamChat(body, headers, signal, onText) {
  const options = { method: "POST", headers: { "Content-Type": "application/json", ...headers }, signal };
  const response = await fetch("/v1/chat/completions", { ...options, body: JSON.stringify({ ...body, stream: true }) });
  if (!response.ok) throw new Error((await response.json()).error.message);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", piece; !(piece = await reader.read()).done; ) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    for (const chunk of lines.filter((line) => line.startsWith("data: {")).map((line) => JSON.parse(line.slice(6)))) {
      if (chunk.error) throw new Error(chunk.error.message);
      const { content, tool_calls: calls = [] } = chunk.choices[0].delta;
      onText((content ?? "") + calls.map((made) => (made.function.name ?? "") + made.function.arguments).join("\n"));
    }
  }
}
