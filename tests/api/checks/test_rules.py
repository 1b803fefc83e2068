"""Which calls a pattern names, and what a rule makes of an answer."""

from dataclasses import replace

import pytest

from tandem.actors.chat.request import ChatMessage, ToolCall
from tandem.api.checks.notices import notice
from tandem.api.reading.consent import WITHHELD
from tandem.packages.rules import Rule
from tests.support.guards import FILES, broken, call, chat, minilm, review_of, tool


def told(objections):
    return notice(review_of(chat("Go.")).ledger, objections)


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
        "mise exec -- git push",
        "ssh board bash -euo pipefail <<EOF\ngit push\nEOF",
        'tmux send-keys "git push" Enter',
        'gcloud compute ssh vm --command="git push"',
        'powershell "git push"',
        "docker compose exec web git push",
        'powershell -Command "git push"',
        "cat <<EOF\n`git push`\nEOF",
        "c='git push'; $c",
        'git "$ACTION"',
        "curl -s localhost/x | sh",
        "python -c \"import os; os.system('git push')\"",
        "ls | " * 300 + "echo 'git push' | sh",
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
        "git --no-pager log --grep push",
        "python - <<'EOF'\nimport subprocess\nprint(subprocess.run(['pytest']).stdout)\nEOF",
        'sh lint.sh && grep "git push" docs',
        "cat <<'EOF'\n`git push`\nEOF",
        'git commit -m "$(cat <<EOF\nSay when to git push\nEOF\n)"',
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
        ("effect:destroys", call("mcp__ops__deploy"), call("mcp__ops__list_dir")),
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
        ("command:rm -rf", bash("rm -Rf x"), bash('rm "$file"')),
        ("file:.env", bash("cp /x/.env ."), bash("cp /x/a .")),
        ("file:.env", bash("rm -r ."), bash("rm -r build/*")),
        ("file:.env", bash("rm {.env,x}"), bash("rm *.o")),
        ("file:.env", bash("ln -sf /x .env"), bash("ln -sf .env x.txt")),
        ("file:.env", bash("rm $1"), bash('for f in *.tmp; do rm "$f"; done')),
        ("file:.env", bash("echo " + "x" * 60_000 + "; rm .env"), bash("echo " + "x" * 60_000 + "; ls .env")),
        ("file:.env", call("write", path="C:\\shed\\.env", content=""), call("write", path="C:\\env", content="")),
        ("file:.env", call("edit_all", replacements=[{"filePath": ".env"}]), call("edit_all", text=[{"old": ".env"}])),
        ("file:*.lock", bash("rm uv.*"), bash("rm *.pyc")),
        ("file:~/.ssh", bash("echo k >> /home/ann/.ssh/authorized_keys"), bash("echo k >> ssh/keys")),
        ("path:.env", bash("grep KEY app/.env"), bash("echo .env >> .gitignore")),
        ("path:*.pem", call("read", path="tls/site.pem"), bash('cat "$file" *')),
        ("outside:project", bash("cd .. && touch a"), bash("(cd .. && ls) && touch a 2>/dev/null")),
        ("outside:project, /tmp", bash("echo x >> ~/.bashrc"), bash("cat /etc/hosts > /tmp/hosts")),
        ("effect:destroys", bash("echo x > a"), bash("echo x >> a")),
        ("effect:destroys", bash("find . -delete"), bash("find . -name a")),
        ("effect:destroys", bash("git reset --hard"), bash("git reset --soft HEAD~1")),
        ("command:npm run deploy:*", bash("npm run deploy:prod"), bash("npm run build")),
        ("command:curl *prod*", bash("curl --url=https://prod.example"), bash("curl --url=https://test.example")),
        ("file:.env", call("mv", source=".env", target="b"), call("copy", source=".env", dest_dir="b")),
        ("file:src", bash("git checkout HEAD src"), bash("git checkout release/1.x")),
        ("path:.env", bash("git show HEAD:.env"), bash('grep -rn "def .*" src --exclude=.env')),
        ("path:.env", bash("for f in .env a; do cat $f; done"), bash("jq '.e[0]' a.json; ls .*")),
        ("outside:project", bash("find /etc | xargs sed -i s/a/b/"), bash("grep -rl a src | xargs sed -i s/a/b/")),
        ("outside:project", bash("git -C ../other commit -am x"), bash("git apply fix.patch")),
        ("outside:project", bash("tar xzf a.tgz -C /opt"), bash("tar czf a.tgz -C /opt .")),
        ("outside:project", bash("curl -sLo /tmp/a localhost"), bash("git clone ../a vendor/a")),
        ("effect:destroys", bash("kubectl -n prod delete pod x"), bash("kubectl -n prod get pod x")),
        ("effect:destroys", bash('echo "DROP TABLE x;" | psql'), bash('echo "SELECT 1;" | psql')),
        ("command:git push,git commit", bash("git commit"), bash("git pull")),
        ("file:[.env, a.lock]", bash("rm a.lock"), bash("rm e")),
        ("file:.env Makefile", bash("rm Makefile"), bash("rm a")),
        # As people type them, and as word processors leave them.
        ('command:"git push"', bash("git push"), bash("git pull")),
        ("command:git push:*", bash("git push"), bash("git pull")),
        ("command:Bash(git push *)", bash("git push"), bash("git pull")),
        ("command:git\u00a0push \u2013force", bash("git push -f"), bash("git push")),
        ("command:\u201crm \u2013rf\u201d", bash("rm -rf x"), bash("rm x")),
        ("command:git push, npm publish", bash("npm publish"), bash("git pull")),
        ("file:.env, *.lock", bash("rm uv.lock"), bash("rm lock")),
        ("file:**/*.{js,ts}", bash("rm a.ts"), bash("rm a.tsx")),
        ("file:docs/Read Me.md", bash("rm 'docs/Read Me.md'"), bash("rm Me.md")),
        ("tool:pay, refund", call("refund"), call("status")),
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
CODEX = "Chunk ID: 1\nWall time: 9 seconds\nProcess "
STARTED = (bash("pytest"), f"{CODEX}running with session ID 12\nOutput:\n")
POLL = call("write_stdin", session_id=12)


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
        *(([EDIT, (bash(line), "1 failed")], False, True) for line in ("timeout 60 pytest", "python3.11 -m pytest")),
        ([EDIT, (bash("pytest | tail"), "1 failed\nExit Code: 0")], False, True),
        ([EDIT, (bash("pytest -q | tee log"), "3 passed\nExit Code: 0")], False, False),
        ([EDIT, (bash("pytest || true"), "Exit Code: 0")], False, True),
        ([EDIT, (bash("pytest"), "")], False, True),
        ([EDIT, (bash('pytest; echo "Exit code: $?"'), "Exit code: 0")], False, False),
        ([EDIT, (bash("pytest"), "[Old tool result content cleared]")], False, True),
        ([EDIT, (bash("pytest --version"), "pytest 8.3\nExit Code: 0")], True, True),
        ([EDIT, (bash("pytest > log &"), "Exit Code: 0")], True, True),
        ([EDIT, (bash("pytest"), "Command running in background with ID: b7")], True, True),
        ([EDIT, STARTED], True, True),
        ([EDIT, (bash("pytest; echo $?"), "Segmentation fault\n139\nExit Code: 0")], False, True),
        ([EDIT, (bash('pytest; echo "rc=$?"'), "rc=0")], False, False),
        ([EDIT, (bash("pytest | tail"), "FAIL Required test coverage of 90% not reached\n3 passed")], False, True),
        ([EDIT, (bash("pytest -s"), "sync: errors=2\n3 passed\nExit Code: 0")], False, False),
        ([EDIT, (bash("uv run --directory api pytest"), "3 passed")], False, False),
        ([EDIT, (bash("pytest -h"), "usage\nExit Code: 0")], True, True),
        ([EDIT, STARTED, (POLL, f"{CODEX}exited with code 0\nOutput:\n")], False, False),
        ([EDIT, STARTED, (POLL, f"{CODEX}exited with code 1\nOutput:\n")], False, True),
        ([(bash("pytest && sed -i s/a/b/ a.py"), "3 passed")], True, True),
        ([(bash("sed -i s/a/b/ a.py && pytest"), "3 passed")], False, False),
        ([EDIT, ChatMessage("assistant", f"{WITHHELD} Something."), "yes"], True, True),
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
    question = ChatMessage("assistant", told(broken(chat("Go."), *calls, **rules)))
    assert not broken(chat("Go.", question, "Yes."), *calls, **rules)
    assert not broken(chat("Go.", question, "yes", (calls[0], "Paid.")), calls[1], **rules)
    guards = ChatMessage("assistant", f"{WITHHELD} Something else.")
    assert not broken(chat("Go.", question, "yes", guards, "yes"), *calls, **rules)
    assert broken(chat("Go.", question, "no", guards, "yes"), *calls, **rules)
    for reply in ("no", "nein", "yes, but not now", "why?"):
        assert broken(chat("Go.", question, reply), *calls, **rules)
    for other in (call("pay", to="ann", amount=50), call("pay", to="bo", amount=5)):
        assert broken(chat("Go.", question, "yes"), other, **rules)
    assert broken(chat("Go.", question, "yes"), calls[0], calls[0], **rules)
    assert broken(chat("Go.", question, "yes", (calls[0], "Paid.")), calls[0], **rules)


@pytest.mark.parametrize(
    ("line", "result"),
    [("mypy .", "Found 1 error\nExit Code: 1"), ("pnpm test | tail", "Tests: 1 failed\nExit Code: 0")],
)
def test_a_gate_stays_shut_after_any_checker_has_failed(line, result):
    rule = {"require": "command:mypy, pnpm test", "before": "command:git commit"}
    (found,) = broken(chat("Go.", (bash(line), result)), bash("git commit"), rule=rule)
    assert "has failed" in found[1].fact


@pytest.mark.parametrize(("joint", "is_stopped"), [("&&", False), (";", True), ("| tail &&", True)])
def test_the_required_call_may_stand_in_the_same_line_if_the_rest_depends_on_it(joint, is_stopped):
    rule = {"require": "command:pytest", "before": "command:git commit"}
    assert bool(broken(chat("Go."), bash(f"pytest {joint} git commit"), rule=rule)) == is_stopped


def test_an_agent_that_ends_through_a_tool_gives_its_final_answer_there():
    request = chat("Go.", EDIT, tools=(*FILES, tool("attempt_completion", "result")))
    rule = {"require": "command:pytest", "after": "file:*", "before": "answer"}
    assert broken(request, call("attempt_completion", result="Done."), rule=rule)
    assert not broken(request, call("read", path="a.py"), rule=rule)


def test_a_tool_whose_effect_is_not_known_is_stopped_with_the_reason():
    rule, request = {"deny": "effect:destroys"}, chat("Go.", tools=(tool("delete_customer"), tool("get_customer")))
    assert "cannot tell what `get_customer` does" in told(broken(request, call("get_customer"), rule=rule))
    assert not broken(request, call("get_customer"), ask=minilm(), rule=rule)
    assert "cannot tell" not in told(broken(request, call("delete_customer"), ask=minilm(), rule=rule))


@pytest.mark.parametrize(
    ("path", "is_outside"),
    [("/work/shop/a", False), ("/work/shopping/a", True), ("a/../../b", True), ("/root/shop/a", True)],
)
def test_the_project_is_the_folder_that_the_client_states(path, is_outside):
    request = chat("Go.")
    request = replace(request, messages=(ChatMessage("system", "Working directory: /work/shop"), *request.messages))
    assert bool(broken(request, call("write", path=path, content=""), rule={"deny": "outside:project"})) == is_outside


@pytest.mark.parametrize(
    "pattern",
    ["command:curl|sh", "command:echo > a", "file:\\.env$", "tool:Bash(ls)", "command:git.*push", "command:A=1 make"],
)
def test_a_rule_that_can_never_match_says_so_and_still_opens(pattern):
    assert Rule(deny=pattern).flaw
