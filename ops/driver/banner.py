"""What `tandem serve` prints once it is ready."""

import json
import shlex
from collections.abc import Mapping

from tandem.actors.messages.api import Greeting, Peer
from tandem.actors.settings import Settings

_FIRST_CHAT = {"model": "tandem", "messages": [{"role": "user", "content": "Say hello."}]}


def banner(url: str, settings: Settings, peers: Mapping[str, Peer], greeting: Greeting) -> str:
    return f"""
Tandem is ready at {url}
  home       {settings.home}
  model      {_model(settings, peers, greeting.route)}
  deciders   {_deciders(settings, peers)}
  library    {_library(settings, greeting)}; retrieval: {greeting.library_mode}
  dashboard  {url}/dashboard/sign-in?code={greeting.sign_in_code} (signs in once)

{_curl(url, settings)}
"""


def _model(settings: Settings, peers: Mapping[str, Peer], route: str) -> str:
    if "llm" not in peers or (info := peers["llm"].model) is None:
        return f"{settings.model}, {route or 'which does not answer yet'}"
    reads = "text and images" if info.sees_images else "text only"
    if info.socket:
        return f"{info.name} on {info.device}, {info.context_tokens} tokens of context, {reads}; {route}"
    return (
        f"{info.name} on {info.device}, {info.precision}, "
        f"{info.context_tokens} tokens of context in {info.cache_bits} bits; "
        f"{info.runner} runner, {info.dialect} dialect, {reads}"
    )


def _deciders(settings: Settings, peers: Mapping[str, Peer]) -> str:
    shown = []
    for name in settings.decider_models:
        if name in peers:
            shown.append(f"{name} ({peers[name].state})")
        else:
            shown.append(name)
    return ", ".join(shown) or "none"


def _library(settings: Settings, greeting: Greeting) -> str:
    text = f"{greeting.skill_count} skills"
    if settings.skills:
        text += f", {greeting.own_skill_count} loaded from --skills"
        text += f", {greeting.problem_count} problems (see /v1/library)"
    return text


def _curl(url: str, settings: Settings) -> str:
    command = f"curl {url}/v1/chat/completions"
    if settings.api_key:
        command += ' -H "Authorization: Bearer $TANDEM_API_KEY"'
    body = shlex.quote(json.dumps(_FIRST_CHAT))
    return f"{command} -H 'Content-Type: application/json' -d {body}"
