"""How each agent is told of the server, without a change to its user's own configuration."""

import contextlib
import hashlib
import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

KEY_VARIABLE = "TANDEM_CLIENT_KEY"  # the key is never on a command line

_MAX_OUTPUT_TOKENS = 8_192
_PATIENCE_MS = 3_600_000  # a CPU reads an agent's first prompt for minutes
_CLAUDE_SWITCH = "CLAUDE_CODE_USE_"
_CLAUDE_PROVIDERS = ("BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "GATEWAY", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD")
_CLAUDE_LOCAL_FEATURES = ("POWERSHELL_TOOL", "NATIVE_FILE_SEARCH")
_PI_OWN_FILES = (
    "AGENTS.md",
    "SYSTEM.md",
    "APPEND_SYSTEM.md",
    "mcp.json",
    "extensions",
    "skills",
    "prompts",
    "themes",
    "keybindings.json",
    "bin",
)


@dataclass(frozen=True, slots=True)
class Target:
    url: str
    key: str
    model: str
    context_tokens: int
    sees_images: bool
    folder: Path  # for the files that this agent needs
    is_fitted: bool = False  # the server shortens this agent's prompt and tools

    @property
    def output_tokens(self) -> int:
        return min(self.context_tokens // 8, _MAX_OUTPUT_TOKENS)

    @property
    def inputs(self) -> list[str]:
        return ["text", "image"] if self.sees_images else ["text"]


@dataclass(frozen=True, slots=True)
class Setup:
    flags: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Agent:
    package: str  # on npm
    min_context_tokens: int
    set_up: Callable[[Target], Setup]


def _claude_provider_switches() -> list[str]:
    """Each would send the chat past Tandem. Releases add more, so one that is not known is taken for a provider's."""
    given = {name.removeprefix(_CLAUDE_SWITCH) for name in os.environ if name.startswith(_CLAUDE_SWITCH)}
    providers = given.union(_CLAUDE_PROVIDERS).difference(_CLAUDE_LOCAL_FEATURES)
    return [_CLAUDE_SWITCH + provider for provider in sorted(providers)]


def _claude(target: Target) -> Setup:
    models = ["ANTHROPIC_MODEL", "CLAUDE_CODE_SUBAGENT_MODEL"]
    models += [f"ANTHROPIC_DEFAULT_{size}_MODEL" for size in ("HAIKU", "SONNET", "OPUS")]
    timeouts = ["API_TIMEOUT_MS", "CLAUDE_STREAM_IDLE_TIMEOUT_MS", "CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS"]
    environment = dict.fromkeys(models, target.model) | dict.fromkeys(timeouts, str(_PATIENCE_MS))
    environment |= dict.fromkeys(_claude_provider_switches(), "")
    environment |= {
        "ANTHROPIC_BASE_URL": target.url,
        "ANTHROPIC_API_KEY": "",
        "CLAUDE_CODE_MAX_CONTEXT_TOKENS": str(target.context_tokens),
        "CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(target.output_tokens),
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    if target.is_fitted:  # the server finds tools on demand, so it needs them all
        environment["ENABLE_TOOL_SEARCH"] = "false"
    environment["ANTHROPIC_AUTH_TOKEN"] = target.key
    # As settings too, since the `env` of the user's own, which may hold a real token, wins over the environment.
    target.folder.mkdir(parents=True, exist_ok=True)
    settings = target.folder / f"{hashlib.sha256(repr(target).encode()).hexdigest()[:16]}.json"
    settings.touch(mode=0o600)
    settings.write_text(json.dumps({"env": environment}))
    return Setup(["--settings", str(settings)], environment)


def _codex(target: Target) -> Setup:
    provider = {
        "name": "Tandem",
        "base_url": f"{target.url}/v1",
        "env_key": KEY_VARIABLE,
        "wire_api": "responses",
        "stream_idle_timeout_ms": _PATIENCE_MS,
    }
    settings = {
        "model": target.model,
        "model_provider": "tandem",
        "model_context_window": target.context_tokens,
        "model_auto_compact_token_limit": target.context_tokens - target.output_tokens,
    }
    settings |= {f"model_providers.tandem.{key}": value for key, value in provider.items()}
    return Setup([part for key, value in settings.items() for part in ("-c", f"{key}={json.dumps(value)}")])


def _opencode(target: Target) -> Setup:
    model = {
        "limit": {"context": target.context_tokens, "output": target.output_tokens},
        "modalities": {"input": target.inputs, "output": ["text"]},
    }
    options = {"baseURL": f"{target.url}/v1", "apiKey": f"{{env:{KEY_VARIABLE}}}", "timeout": _PATIENCE_MS}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {target.model: model}}
    config = {
        "model": f"tandem/{target.model}",
        "small_model": f"tandem/{target.model}",
        "provider": {"tandem": provider},
    }
    return Setup(environment={"OPENCODE_CONFIG_CONTENT": json.dumps(config)})


def _pi(target: Target) -> Setup:
    """It takes models and limits from files alone, so it gets a folder with links to the rest of the user's."""
    own = Path(os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent").expanduser()
    model = {
        "id": target.model,
        "contextWindow": target.context_tokens,
        "maxTokens": target.output_tokens,
        "input": target.inputs,
    }
    key = f"!printenv {KEY_VARIABLE}"  # its releases differ in how they name a variable, and all run a command
    provider = {"baseUrl": f"{target.url}/v1", "api": "openai-completions", "apiKey": key, "models": [model]}
    settings = {}
    with contextlib.suppress(OSError, ValueError, TypeError):
        settings = dict(json.loads((own / "settings.json").read_bytes()))
    # Its own figures would compact a small context after every turn.
    compaction = {"reserveTokens": target.output_tokens * 3 // 2, "keepRecentTokens": target.context_tokens // 4}
    target.folder.mkdir(parents=True, exist_ok=True)
    (target.folder / "models.json").write_text(json.dumps({"providers": {"tandem": provider}}))
    (target.folder / "settings.json").write_text(json.dumps(settings | {"compaction": compaction}))
    for name in _PI_OWN_FILES:
        if (own / name).exists() and not os.path.lexists(target.folder / name):
            (target.folder / name).symlink_to((own / name).absolute())
    return Setup(["--provider", "tandem", "--model", target.model], {"PI_CODING_AGENT_DIR": str(target.folder)})


AGENTS = {
    "claude": Agent("@anthropic-ai/claude-code", 32_000, _claude),
    "codex": Agent("@openai/codex", 16_000, _codex),
    "opencode": Agent("opencode-ai", 16_000, _opencode),
    "pi": Agent("@earendil-works/pi-coding-agent", 4_000, _pi),
}
