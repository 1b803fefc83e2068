"""Files as people write them are read as they were meant, or refused with the cause."""

import pytest

from tandem.actors.errors import StartupError, TandemError
from tandem.actors.settings import Settings
from tandem.library.skill import read_skill
from tandem.ops.commands.packages import _package_in
from tandem.ops.measure.sessions import read_sessions
from tandem.ops.measure.worlds.catalog import read_world
from tandem.packages import hire_workforce, read_workforce
from tandem.packages.users_yaml import load_yaml
from tests.support.server import write_files
from tests.support.workforce import described


def package(tmp_path, content):
    return _package_in(write_files(tmp_path, {"style.md": content}) / "style.md")[1]


@pytest.mark.parametrize("between", ["Never use tabs.", "Note: never use tabs.", "# Style\n\nSee https://example.org"])
def test_text_between_two_rules_is_kept(tmp_path, between):
    text = f"---\n{between}\n---\nAnd the rest."
    assert package(tmp_path, text)["text"] == text
    write_files(tmp_path, {"teams/a/TEAM.md": text, "teams/a/workers/b/WORKER.md": described()})
    assert read_workforce(tmp_path).workers[0].team_instructions == text


@pytest.mark.parametrize(
    "content", [b"PK\x03\x04\x14\x00word/", b"{\\rtf1\\ansi Hi}", b"%PDF-1.7\n", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"]
)
def test_a_document_that_is_no_text_is_refused(tmp_path, content):
    with pytest.raises(TandemError, match="save it as plain text"):
        package(tmp_path, content)


def test_frontmatter_may_open_with_a_key_of_any_kind(tmp_path):
    read = package(tmp_path, "---\nAuthor: Ann\ndisable-model-invocation: true\n---\nBody.")
    assert (read["text"], read["library"]) == ("Body.", False)


def test_an_encoding_in_doubt_is_said_to_be(tmp_path, caplog):
    package(tmp_path, "Пиши коротко.".encode("windows-1251"))
    assert "style.md, line 1: it is not UTF-8" in caplog.text


def test_a_comment_a_capital_and_vowel_signs(tmp_path):
    text = "<!-- SPDX: MIT\n-->\n\n---\nName: हिंदी-लेखन\nDescription: Writing\n---\nBody."
    skill = read_skill(write_files(tmp_path, {"SKILL.md": text}) / "SKILL.md")
    assert (skill.name, skill.description, skill.body) == ("हिंदी-लेखन", "Writing", "Body.")
    assert [package(tmp_path, text)[key] for key in ("description", "text")] == ["Writing", "Body."]


def test_what_a_skill_links_to_is_among_its_files_and_nothing_else(tmp_path):
    body = "[a](rules/keys.md#top) [b](<./data/my list.csv>) `more/c.md` [d](../out.md) [e](.env) [f](/etc/passwd)"
    files = dict.fromkeys(
        ["s/rules/keys.md", "s/data/my list.csv", "s/more/c.md", "s/data/private.csv", "s/.env", "out.md"], "x"
    )
    write_files(tmp_path, files | {"s/SKILL.md": described(body)})
    assert read_skill(tmp_path / "s/SKILL.md").files == ("data/my list.csv", "more/c.md", "rules/keys.md")


def test_an_mcp_server_gets_its_values_as_they_were_typed(tmp_path):
    mcp = "\n  one:\n    type: stdio\n    url: null\n    command: run"
    mcp += "\n    args: [1.10, 0123, 12:30, no]\n    env: {DEBUG: true}"
    write_files(tmp_path, {"teams/a/workers/b/WORKER.md": described(mcp=mcp)})
    (seat,) = hire_workforce(read_workforce(tmp_path).workers)
    server = seat.equipment.mcp_servers["one"]
    assert (server.args, server.env) == (["1.10", "0123", "12:30", "no"], {"DEBUG": "true"})


def settings(tmp_path, text):
    return Settings(config=write_files(tmp_path, {"config.toml": text}) / "config.toml")


def test_a_variable_in_a_configured_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PLACE", "/srv")
    assert str(settings(tmp_path, 'home = "$PLACE/x"').home) == "/srv/x"
    with pytest.raises(StartupError, match="NO_SUCH_PLACE"):
        settings(tmp_path, 'home = "${NO_SUCH_PLACE}/x"')


@pytest.mark.parametrize("value", ["false", "8080", "[1]", "[[1]]", "{a = 1}", "2020-01-01"])
def test_a_value_of_any_type_for_any_setting_gives_no_traceback(tmp_path, value):
    refused = set()
    for key in Settings.model_fields.keys() - {"config"}:
        try:
            settings(tmp_path, f"{key} = {value}")
        except (ValueError, StartupError):
            refused.add(key)
    assert {"backend", "decider_models"} <= refused


def test_a_models_name_may_hold_dots_and_its_context_a_k(tmp_path):
    models = settings(tmp_path, '[models.qwen2.5]\ncontext = "32k"\n[models.qwen2]\ncontext = 99').models
    assert {name: options.context for name, options in models.items()} == {"qwen2.5": 32_768, "qwen2": 99}


@pytest.mark.parametrize(
    ("text", "named"),
    [('[models.a]\ncontext = "big"', r'`context` under \[models."a"\] as big'), ('port = "x"', "`port` as x")],
)
def test_a_refused_setting_is_named_with_its_file_and_its_model(tmp_path, text, named):
    with pytest.raises(StartupError, match=f"config.toml gives {named}"):
        settings(tmp_path, text)


def world(tmp_path, text):
    return read_world(write_files(tmp_path, {"w.yaml": f"kind: files\nsystem: Größe\n{text}"}) / "w.yaml")


def test_a_task_is_read_as_it_was_typed(tmp_path):
    (task,) = world(tmp_path, 'tasks:\n- prompt: bed #2 more\n  id: 0123 # a comment\n  says: ["\\bfern\\b"]')
    assert (task.prompt, task.id, task.says) == ("bed #2 more", "0123", [r"\bfern\b"])
    assert load_yaml("a: [0123, 12:30, 7, yes]", "json") == {"a": ["0123", "12:30", 7, "yes"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tasks: [{prompt: a}]\ntasks: [{prompt: b}]", "line 4 gives `tasks` again"),
        ('tasks: [{prompt: "\\d"}]', "line 3.*single quotes"),
        ("tasks: &a [*a]", "aliases repeat too much"),
    ],
)
def test_yaml_that_would_lose_something_is_refused(tmp_path, text, cause):
    with pytest.raises(TandemError, match=cause):
        world(tmp_path, text)


@pytest.mark.parametrize("rules", ["rules:\n- deny: tool:a\n  deny: tool:b", "rules: [{deny: 'tool:a'}]\nrules: []"])
def test_no_rule_of_a_worker_is_dropped_for_a_repeated_key(tmp_path, rules):
    write_files(tmp_path, {"teams/a/workers/b/WORKER.md": f"---\ndescription: B\n{rules}\n---\nHi."})
    (error,) = read_workforce(tmp_path).errors
    assert "again" in str(error) or "twice" in str(error)


def test_a_session_needs_no_tools(tmp_path):
    chat = '{"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]}'
    (session,) = read_sessions(write_files(tmp_path, {"s.jsonl": chat}) / "s.jsonl")
    assert session.answers == [1]
