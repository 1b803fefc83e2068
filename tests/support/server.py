"""The real `tandem serve`, and short ways to talk to it."""

import json
import os
import subprocess
import sys
import time
from itertools import count

import httpx
import openai

from tandem.ops.launch import Launched
from tests.support.homes import with_kernels

ADMIN = "admin-token-for-tests"
SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_DEFAULTS = {"TANDEM_ADMIN_TOKEN": ADMIN, "TANDEM_MODEL_STORES": "none"}  # not the contributor's own models
_numbers = count()


class Server(Launched):
    def __init__(self, home, *arguments, **environment):
        super().__init__(with_kernels(home), *arguments, environment=_DEFAULTS | environment)
        key = environment.get("TANDEM_API_KEY")
        # A full httpx pool closes idle connections that another thread has just been given.
        options = {"base_url": self.url, "timeout": 120, "trust_env": False, "limits": httpx.Limits()}
        self.http = httpx.Client(headers={"Authorization": f"Bearer {key}"} if key else {}, **options)
        self.admin = httpx.Client(headers={"Authorization": f"Bearer {ADMIN}"}, **options)
        self.sdk = openai.OpenAI(base_url=f"{self.url}/v1", api_key=key or "none", max_retries=0)

    def chat(self, messages, headers=None, **fields):
        messages = [user(messages)] if isinstance(messages, str) else messages
        return self.http.post("/v1/chat/completions", json={"messages": messages} | fields, headers=headers)

    def chunks(self, messages, **fields):
        text = self.chat(messages, stream=True, **fields).text
        return [json.loads(line[6:]) for line in text.splitlines() if line.startswith("data: {")]

    def explain(self, messages, headers=None, **fields):
        messages = [user(messages)] if isinstance(messages, str) else messages
        return self.admin.post("/v1/conductor/explain", json={"messages": messages} | fields, headers=headers).json()

    def read(self, path, **params):
        return self.admin.get(f"/v1/conductor/{path}", params=params).raise_for_status().json()

    def rows(self, kind):
        return self.read("journal", kind=kind, limit=1000)["rows"]

    def actor(self, name):
        return next((actor for actor in self.read("actors")["actors"] if actor["name"] == name), None)

    def save(self, name, change):
        live = self.read(f"documents/{name}")
        change(live["document"])
        return self.admin.put(
            f"/v1/conductor/documents/{name}", json={"document": live["document"], "base_version": live["version"]}
        )

    def set_role(self, name, **fields):
        self.save("roles", lambda document: document["roles"][name].update(fields)).raise_for_status()

    def relist_backends(self):
        """Servers share one scripted backend and poll it, so each may hold what it told an earlier test."""
        self.http.get("/v1/models").raise_for_status()

    def restore_documents(self):
        for name in ("profiles", "router", "roles", "deciders", "packages"):
            live, first = self.read(f"documents/{name}"), self.read(f"documents/{name}/versions/1")["document"]
            if live["document"] != first:
                body = {"document": first, "base_version": live["version"]}
                self.admin.put(f"/v1/conductor/documents/{name}", json=body).raise_for_status()

    def command(self, *arguments, **options):
        return tandem(*arguments, TANDEM_URL=self.url, TANDEM_HOME=str(self.home), TANDEM_ADMIN_TOKEN=ADMIN, **options)


def tandem(*arguments, stdin="", **environment):
    command = [sys.executable, "-m", "tandem.ops", *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, env=os.environ | environment, timeout=300
    )


def user(text):
    return {"role": "user", "content": text}


def assistant(text="Done."):
    return {"role": "assistant", "content": text}


def unique(text):
    """Identical histories are one chat, so each test begins its own."""
    return f"{text} ({next(_numbers)})"


def tool(name, *required, optional=()):
    properties = {argument: {"type": "string"} for argument in (*required, *optional)}
    parameters = {"type": "object", "properties": properties, "required": list(required)}
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


AGENT = [tool("bash", "command"), tool("write", "path", "content"), tool("read", "path")]


def eventually(condition, timeout_s=30):
    until = time.monotonic() + timeout_s
    while True:
        try:
            if result := condition():
                return result
        except httpx.HTTPError:
            pass
        assert time.monotonic() < until, "it never happened"
        time.sleep(0.05)


def write_files(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root
