"""`tandem run` and `tandem chat`, straight at the scripted backend."""

import os
import pty
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from tandem.actors.errors import TandemError
from tandem.ops.cli import app
from tests.support.server import assistant, user

SYSTEM = {"role": "system", "content": "Be brief."}


@pytest.fixture
def command(backend, tmp_path):
    def command(*arguments, stdin=b""):
        environment = {"TANDEM_URL": backend.url, "TANDEM_HOME": str(tmp_path)}
        return CliRunner().invoke(app, arguments, input=stdin, env=environment, catch_exceptions=False)

    return command


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (["run", "m", "Say", "hello."], b"", "Say hello."),
        (["run", "m"], b"  One\n/new\nTwo\n", "  One\n/new\nTwo"),
        (["run", "m", "Sum up."], b"caf\xe9\nTwo\n", "caf\ufffd\nTwo\n\nSum up."),
        (["chat", "--model", "m"], b"One\nTwo\n", "One\nTwo"),
    ],
)
def test_piped_input_and_the_prompt_are_one_message(command, backend, arguments, stdin, message):
    assert command(*arguments, stdin=stdin).exit_code == 0
    assert [(request["model"], request["messages"]) for request in backend.requests] == [("m", [user(message)])]


def test_only_the_answer_goes_to_standard_output(command, backend):
    def thinks_and_is_cut_off(handler):
        handler.send_deltas({"reasoning_content": "Hmm."}, {"content": "a\tb\x1b"})
        handler.send_event({"choices": [{"delta": {}, "finish_reason": "length"}]})

    backend.script.append(thinks_and_is_cut_off)
    done = command("run", "m", "Hi", "--system", SYSTEM["content"])
    assert (done.stdout, backend.sent) == ("a\tb\n", [SYSTEM, user("Hi")])
    assert done.stderr.startswith("Hmm.\ntandem: The answer was cut off")


def test_an_empty_message_is_refused(command):
    with pytest.raises(TandemError, match="empty"):
        command("run", "m", stdin=b" \n")


def test_with_no_prompt_a_terminal_gets_the_chat_and_its_commands(backend, tmp_path):
    backend.pages |= {"/health": {"ok": True}, "/v1/models": {"data": [{"id": "m"}, {"id": "other"}]}}
    backend.default = "Done."
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"/help\nOne\n/new\n/model nope\nTwo\n/model other\nThree\n/exit\n")
    command = [sys.executable, "-m", "tandem.ops", "run", "m", "--system", SYSTEM["content"], "--url", backend.url]
    environment = os.environ | {"TANDEM_HOME": str(tmp_path)}
    done = subprocess.run(command, stdin=terminal, capture_output=True, text=True, env=environment, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert all(words in done.stdout for words in ("/model NAME", "There is no model nope", "* m")), done.stderr
    assert [request["model"] for request in backend.requests] == ["m", "m", "other"]
    assert backend.sent == [SYSTEM, user("Two"), assistant(), user("Three")]
