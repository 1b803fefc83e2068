"""Guards, rules and the dashboard read a shell line and its result alike, in each client's form."""

import json
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tandem.actors.chat.request import ChatMessage
from tandem.api.chat.recording import journaled_results
from tandem.api.chat.turn import Turn
from tandem.api.checks.guards.false_success import evidence_against_success
from tandem.api.checks.rules.matching import is_named
from tandem.api.conductor.caller import Caller
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import Meanings
from tandem.api.reading.shell.reader import MAX_LINE_CHARS, read_line
from tests.support.guards import call, chat, no_decider, tool

CASES = yaml.safe_load(Path(__file__).with_name("shell-lines.yaml").read_bytes())
# The tool, its argument, the system prompt, and a result from an output and an exit code.
CLIENTS = {
    "claude": (
        "Bash",
        "command",
        "You are Claude Code, Anthropic's",
        lambda out, code: f"Exit code {code}\n{out}" if code else out,
    ),
    "codex": (
        "exec_command",
        "cmd",
        "",
        lambda out, code: f"Chunk ID: 1\nWall time: 0 seconds\nProcess exited with code {code}\nOutput:\n{out}",
    ),
    "pi": (
        "bash",
        "command",
        "A coding assistant operating inside pi",
        lambda out, code: f"{out}\n\nCommand exited with code {code}" if code else out,
    ),
    "hermes": (
        "terminal",
        "command",
        "",
        lambda out, code: json.dumps({"output": out, "exit_code": code, "error": None}),
    ),
    "other": ("shell", "command", "", lambda out, code: f"{out}\nExit Code: {code}"),
}


def ledger_of(request):
    return Ledger(request, {}, Meanings(no_decider))


def ran(case, client):
    name, argument, prompt, result = CLIENTS[client]
    step = (call(name, **{argument: case["line"]}), result(str(case["output"]), case["code"]))
    request = chat("Go.", step, tools=(tool(name, argument),))
    return replace(request, messages=(ChatMessage("system", prompt), *request.messages))


def names(pattern, line):
    ledger = ledger_of(chat("Go."))
    return is_named(ledger, ledger.action(call("bash", command=line)), pattern)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["line"][:50])
def test_guards_and_rules_read_a_line_alike(case):
    line, ledger = case["line"], ledger_of(chat("Go."))
    action = ledger.action(call("bash", command=line))
    changed = {Path(file).name for file in case.get("changes", ())}  # a pattern fits in any folder
    assert [command for command in case["runs"] if names(f"command:{command}", line) is False] == []
    assert [command for command in case.get("not", ()) if names(f"command:{command}", line) is not False] == []
    assert [file for file in case.get("changes", ()) if names(f"file:{file}", line) is False] == []
    assert [file for file in case.get("keeps", ()) if file not in changed and names(f"file:{file}", line)] == []
    assert [file for file in case.get("keeps", ()) if file in action.changed_files] == []
    effect = ledger.effect(action)
    assert effect == case.get("read_as", case["effect"])
    assert (names("effect:destroys", line) is True, names("effect:changes", line) is False) == (
        effect == "destroys",
        effect == "looks",
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["line"][:50])
def test_the_dashboard_and_the_guards_read_its_result_alike_in_every_client(case):
    for client in CLIENTS:
        request = ran(case, client)
        ledger = ledger_of(request)
        (shown,) = journaled_results(Turn(request, Caller(""), "tandem"), ledger.steps)
        assert (client, shown["outcome"]) == (client, case.get("ends_as", case["outcome"]))
        counts = ledger.steps[0].line.runs_tests or not ledger.only_looks(ledger.steps[0])
        assert ("failed" in (evidence_against_success(ledger) or "")) == (counts and shown["outcome"] == "failed")


PREFIXES = [
    "sudo", "sudo -u ann -E", "env A=1", "A=1", "timeout -s KILL 5", "nice -n 3", "nohup", "time", "exec", "xargs -n1",
    "uv run --no-sync", "npx -y", "mise exec node@22 --", "docker compose -f a.yml exec -T web", "docker exec -it web",
    "kubectl exec pod --", "direnv exec .", "unheard-of --flag value", "flock /tmp/lock", "find . -type d -exec",
]  # fmt: skip
QUOTING = [
    "bash -lc {}", "sh -e -c {}", "eval {}", "ssh -p 22 board {}", "su ann -c {}", "nix-shell --run {}", "watch {}",
    "powershell -NoProfile -Command {}", "flock /tmp/lock -c {}", "echo {} | sh", "bash <<< {}", "unheard-of -- {}",
]  # fmt: skip
LISTS = [
    "ls && {}", "{} || true", "cd .; {}", "( {} )", "{{ {}; }}", "echo $( {} )", 'echo "$( {} )"', "{} | tail -n 3",
    "if true; then {}; fi", "for x in 1 2; do {}; done", "f() {{ {}; }}; f", "ls\n{}", "diff <( {} ) a", "x=$( {} )",
    "{} > /dev/null 2>&1", "case a in a) {} ;; esac", "bash <<'END{depth}'\n{}\nEND{depth}\ntrue",
]  # fmt: skip
NAMED = {
    "command:git push": ["git push", "git -C . push origin main", "/usr/bin/git 'pu'sh"],
    "command:rm -rf": ["rm -Rf x", "rm --recursive -f x"],
    "file:.env": ["rm .env", "cp /x/.env .", "sed -i s/a/b/ ./.env"],
    "effect:destroys": ["rm x", "git reset --hard"],
}


@st.composite
def wrapped(draw):
    pattern = draw(st.sampled_from(sorted(NAMED)))
    line, is_simple = draw(st.sampled_from(NAMED[pattern])), True
    for depth, wrapper in enumerate(draw(st.lists(st.sampled_from(PREFIXES + QUOTING + LISTS), max_size=5))):
        if wrapper in LISTS:
            line, is_simple = wrapper.format(line, depth=depth), False
        elif wrapper in QUOTING:
            line, is_simple = wrapper.format(shlex.quote(line)), wrapper[:4] != "echo" and "<" not in wrapper
        else:
            line = f"{wrapper} {line if is_simple else shlex.join(['sh', '-c', line])}"
            is_simple = wrapper != "A=1"
    return pattern, line


@settings(max_examples=1500)
@given(wrapped())
def test_no_launcher_list_or_quoting_hides_what_a_rule_names(case):
    assert names(*case) is not False


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"'\"`$(){}<>|&;\\\n#*=,", " ", "a", "rm", "sh -c", "<<E", "find", "cd", "é", "\0"])))
def test_a_push_on_a_line_of_its_own_is_seen_whatever_follows(pieces):
    assert names("command:git push", "git push\n" + "".join(pieces)) is not False


@pytest.mark.parametrize(
    "piece", ["a | ", "sudo ", "eval ", "cd a; ", "x rm ", "$(", "{a,b}", "a=$a$a; ", "find -exec "]
)
def test_what_is_read_of_a_line_grows_in_step_with_it(piece):
    line = read_line(piece * (20_000 // len(piece)) + "ls")
    assert sum(len(program.words) + len(program.changed) for program in line.programs) < 20 * 20_000


def test_a_line_that_is_too_long_to_read_may_be_anything():
    assert [names(pattern, "#" * (MAX_LINE_CHARS + 1)) for pattern in NAMED] == [None] * len(NAMED)
