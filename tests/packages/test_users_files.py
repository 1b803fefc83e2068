"""Files as people write them are read as they were meant, or refused with the cause."""

import pytest

from tandem.actors.errors import StartupError, TandemError
from tandem.actors.settings import Settings
from tandem.library.skill import read_skill
from tandem.ops.commands.packages import _package_in
from tandem.packages import hire_workforce, read_workforce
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
