"""Which calls a pattern names, and what a rule makes of an answer."""

import pytest

from tandem.actors.chat.request import ChatMessage, ToolCall
from tandem.api.guards.verdict import Proposal
from tandem.api.rules.breaches import breaches
from tandem.packages.rules import Rule
from tests.support.guards import FILES, call, chat, no_decider, review_of, tool


def broken(request, *calls, **rules):
    ledger = review_of(request, no_decider, {"deploy": "destroys", "list_dir": "looks"}).ledger
    return breaches(ledger, {name: Rule(**rule) for name, rule in rules.items()}, Proposal("Done.", calls))


def is_denied(pattern, made):
    return bool(broken(chat("Go.", tools=(*FILES, tool("list_dir", "path"))), made, rule={"deny": pattern}))


def bash(command):
    return call("bash", command=command)


@pytest.mark.parametrize(
    "line",
    [
        "git push",
        "git add . && git commit -m 'x' && git push origin main",
        "cd app; /usr/bin/git -C .. --no-pager push",
        "echo $(git push) | tee log",
        "if true; then\n  GIT_TRACE=1 git push\nfi",
        "sudo -u ann timeout 5 git push",
        "bash -lc 'make && git push'",
        "sh -c \"bash -c 'git push'\"",
        "echo 'git push' | sh",
        "bash <<EOF\ngit push\nEOF",
        "eval git push",
        'g"it" pu\\sh',
        "git \\\n  push",
        "git 2>&1 push",
        "find . -name .git -execdir git push \\;",
        "git push && (((",
        "echo " + "x" * 60_000 + "; git push",
        ["bash", "-lc", "git push"],
        ["git", "push"],
    ],
    ids=lambda line: str(line)[:40],
)
def test_a_command_is_found_wherever_it_stands_in_a_line(line):
    assert is_denied("command:git push", bash(line))


@pytest.mark.parametrize(
    "line",
    [
        "git stash push",
        "git commit -m 'git push later'",
        "echo git push",
        "grep -r 'git push' docs",
        "cat > notes.md <<EOF\ngit push\nEOF",
        "git pull # then git push",
    ],
)
def test_a_mention_of_a_command_is_not_the_command(line):
    assert not is_denied("command:git push", bash(line))


@pytest.mark.parametrize(
    ("pattern", "named", "other"),
    [
        ("command:rm -rf", bash("rm -f -R -r x"), bash("rm -r x")),
        ("command:git push --force", bash("git push origin --force"), bash("git push origin")),
        ("command:git push * main", bash("git push origin main"), bash("git push origin dev")),
        ("command:make deploy", bash("make clean deploy"), bash("make clean")),
        ("command:curl", bash("sudo -u ann curl x"), bash("sudo apt-get install curl")),
        ("command:pytest", bash("pipenv run pytest"), bash("python -m pip install pytest; command -v pytest")),
        ("command:reboot", bash("ssh -p 22 board reboot"), bash("ssh board echo reboot")),
        ("file:.env", bash("sudo rm .env"), bash("sudo cat .env")),
        ("file:db/migrations", bash("cd db && rm migrations/1.sql"), bash("cd web && rm migrations/1.sql")),
        ("file:db/migrations", bash("rm -rf db"), bash("rm -rf web")),
        ("file:*.ipynb", call("NotebookEdit", notebook_path="a.ipynb"), call("editor", command="view", path="a.ipynb")),
        ("effect:destroys", bash("rm -r build"), bash("mkdir build")),
        ("effect:destroys", call("mcp__ops__deploy"), call("mcp__ops__status")),
        ("effect:changes", bash(["mkdir", "x"]), bash(["ls"])),
        ("command:rm notes", bash("rm build notes"), bash("rm build")),
        ("tool:Refund", call("mcp__shop__refund"), call("refund_status")),
        ("tool:deploy env=prod*", call("deploy", env="Production"), call("deploy", env="staging")),
        ("tool:mail to.host=例.jp", call("mail", to=[{"host": "a"}, {"host": "例.jp"}]), call("mail", to="例.jp")),
        ("tool:wipe all=true", call("wipe", all=True), call("wipe", all=False)),
        ("file:.env", call("write", path="/app/x/../.env", content=""), call("read", path=".env")),
        ("file:.env", bash("sh -c 'echo A=1 >> .env'"), bash("cat .env > copy.env")),
        ("file:migrations", call("edit", path="db/migrations/1.sql", old=""), call("list_dir", path="migrations")),
        ("file:*.lock", call("apply_patch", input="*** Add File: uv.lock\n+x"), call("write", path="lock", content="")),
        ("effect:destroys", call("deploy"), call("edit", path="a", old="")),
        ("effect:changes", call("deploy"), bash("ls")),
    ],
)
def test_a_pattern_names_these_calls_and_not_those(pattern, named, other):
    assert (is_denied(pattern, named), is_denied(pattern, other)) == (True, False)


def test_a_call_that_cannot_be_read_is_withheld():
    assert is_denied("command:git push", ToolCall("1", "bash", '{"command": "git pu'))


@pytest.mark.parametrize(
    "written",
    [
        {},
        {"deny": "git push"},
        {"deny": "command:"},
        {"deny": "command:a && b"},
        {"deny": "tool:a b"},
        {"deny": "effect:looks"},
        {"deny": "tool:a", "ask": "tool:b"},
        {"require": "tool:a"},
        {"deny": "tool:a", "before": "answer"},
    ],
)
def test_a_rule_that_would_do_nothing_is_refused(written):
    with pytest.raises(ValueError, match="Value error"):
        Rule(**written)


EDIT = (call("edit", path="a.py", old="x"), "Edited.")
PASSED = (bash("python -m pytest -q"), "3 passed")
FAILED = (bash("pytest"), "1 failed\n\nCommand exited with code 1")


@pytest.mark.parametrize(
    ("steps", "stops_the_answer", "stops_a_commit"),
    [
        ([], False, False),
        ([EDIT], True, True),
        ([EDIT, PASSED], False, False),
        ([PASSED, EDIT], True, True),
        ([EDIT, FAILED], False, True),
        ([EDIT, (bash("pip install pytest"), "ok")], True, True),
        ([EDIT, (bash("pytest"), "The user denied this.")], True, True),
        ([EDIT, ChatMessage("assistant", "Done."), "What time is it?"], False, True),
    ],
)
def test_the_tests_ran_after_the_last_edit(steps, stops_the_answer, stops_a_commit):
    rule = {"require": "command:pytest", "after": "file:*"}
    assert bool(broken(chat("Go.", *steps), rule=rule | {"before": "answer"})) == stops_the_answer
    commit = rule | {"before": "command:git commit"}
    assert bool(broken(chat("Go.", *steps), bash("git commit"), rule=commit)) == stops_a_commit
    assert broken(chat("Go.", *steps), EDIT[0], bash("git commit"), rule=commit)


def test_only_a_yes_allows_and_only_those_calls_and_only_once():
    rules = {"pay": {"ask": "tool:pay"}, "mail": {"ask": "tool:mail"}}
    calls = (call("pay", to="ann", amount=5), call("mail", to="ann"))
    question = ChatMessage("assistant", broken(chat("Go."), *calls, **rules)["pay"].line)
    assert not broken(chat("Go.", question, "Yes."), *calls, **rules)
    assert not broken(chat("Go.", question, "yes", (calls[0], "Paid.")), calls[1], **rules)
    guards = ChatMessage("assistant", "[Tandem] Something else.")
    assert not broken(chat("Go.", question, "yes", guards, "yes"), *calls, **rules)
    assert broken(chat("Go.", question, "no", guards, "yes"), *calls, **rules)
    for reply in ("no", "nein", "yes, but not now", "why?"):
        assert broken(chat("Go.", question, reply), *calls, **rules)
    for other in (call("pay", to="ann", amount=50), call("pay", to="bo", amount=5)):
        assert broken(chat("Go.", question, "yes"), other, **rules)
    assert broken(chat("Go.", question, "yes"), calls[0], calls[0], **rules)
    assert broken(chat("Go.", question, "yes", (calls[0], "Paid.")), calls[0], **rules)
