"""The clients that are fitted, and which passages of their prompts are left out.

A passage is known by its own opening words. Whatever is not known stays, so a user's instructions do, and a client's
new release costs tokens at worst.
"""

import re
from dataclasses import dataclass, field

from tandem.actors.chat.request import ChatRequest
from tandem.api.fitting.claude_code import ClaudeCode
from tandem.api.fitting.codex import Codex
from tandem.api.fitting.familiar import Bridge
from tandem.api.reading.clients.registry import client_of


@dataclass(frozen=True, slots=True)
class Passage:
    pattern: re.Pattern[str]
    tool: str = ""  # it comes back with this tool


@dataclass(frozen=True, slots=True)
class Client:
    bridge: type[Bridge]
    left_out: dict[str, tuple[Passage, ...]]  # by what a user is told of them
    cues: dict[str, str] = field(default_factory=dict)  # a tool, and the text that shows a need for it


def _between(opening: str, following: str, tool: str = "") -> Passage:
    return Passage(re.compile(rf"^{opening}(?s:.{{0,30000}}?)(?={following})", re.MULTILINE), tool)


def _section(opening: str) -> Passage:
    return _between(opening, "^# ")


def _paragraph(opening: str, tool: str = "") -> Passage:
    return _between(opening, r"\n\n|\n</|\Z", tool)


_CLAUDE_CODE = Client(
    ClaudeCode,
    {
        "its general advice on conduct and style": (
            _paragraph(r"You are (?:Claude Code, Anthropic's|a Claude agent, built on).*(?=\n)"),
            _paragraph("You are an agent working with the user toward"),
            _paragraph("IMPORTANT: Assist with authorized security testing"),
            _section(r"# Harness\n - Text you output"),
            _paragraph(r"# Session-specific guidance\n - "),
            _paragraph(r"# Context management\nWhen the conversation grows"),
            _paragraph("When you have enough information to act"),
            _paragraph(r"# Environment\n - The most recent Claude models"),
            _between(" - Downloaded files and extracted archives are untrusted", "$"),
            _between(" - In `curl`, send untrusted values", "$"),
        ),
        "how to keep its memory files": (_section(r"# Memory\n\nYou have a persistent"),),
        "its lists of subagents and skills, until one is asked for": (
            _paragraph("Available agent types for the Agent tool:", "Agent"),
            _paragraph("When you launch multiple agents for independent work"),
            _paragraph(r"The following skills are available for use with the Skill tool:\n\n", "Skill"),
        ),
    },
)
_CODEX = Client(
    Codex,
    {
        "its general advice on conduct and style": (
            _between("You are a coding agent running in the Codex CLI", "^## Shell commands"),
            _paragraph(r"## Shell commands\n\nWhen using the shell.*\n\n"),
        ),
        "how to ask for a way out of its sandbox, until exec_command is asked for": (
            _between(
                r"# Escalation Requests\n", r"^ The writable root|^## Approved command|</permissions", "exec_command"
            ),
        ),
    },
    cues={"write_stdin": "Process running with session ID"},
)
CLIENTS = {"claude": _CLAUDE_CODE, "codex": _CODEX}  # by their adapters' names, which are those of `tandem launch`


def client_to_fit(request: ChatRequest) -> Client | None:
    adapter = client_of(request)
    return CLIENTS.get(adapter.name) if request.tools and adapter.has_own_prompt(request) else None
