import pytest

from tandem.library.shelf import Shelf
from tandem.packages import read_workforce
from tests.support.server import AGENT, eventually, unique, write_files

SKILL = "---\ndescription: Fill in forms\n---\nRun scripts/fill.py."


def read(root, files):
    shelf = Shelf([write_files(root, files)])
    shelf.read()
    return shelf


def found(proxy, query):
    return [hit["name"] for hit in proxy.http.get("/v1/library/search", params={"q": query}).json()]


def test_files_are_listed_served_and_searched_and_nothing_leads_out(proxy, skills_folder, tmp_path):
    files = {"SKILL.md": SKILL, "scripts/fill.py": "print(1)", "assets/a b.png": b"\xff\0", "assets/.env": "secret"}
    folder = write_files(skills_folder / "forms", files | {"keys.yaml": "secret"})
    write_files(tmp_path, {"secret.md": "secret"})
    (folder / "scripts/out.md").symlink_to(tmp_path / "secret.md")
    (folder / "scripts/hidden").symlink_to(folder / "assets/.env")
    (folder / "templates").symlink_to(tmp_path)
    write_files(folder, {"references/fields.md": "A zebrafield is signed."})
    eventually(lambda: found(proxy, "zebrafield") == ["forms"])
    listed = proxy.http.get("/v1/library/forms").json()["files"]
    assert listed == ["assets/a b.png", "references/fields.md", "scripts/fill.py"]
    assert proxy.http.get("/v1/library/forms/files/assets/a b.png").content == b"\xff\0"
    outside = (
        "scripts/out.md",
        "scripts/hidden",
        "templates/secret.md",
        "keys.yaml",
        "%2e%2e/x",
        f"{tmp_path}/secret.md",
    )
    assert {proxy.http.get(f"/v1/library/forms/files/{path}").status_code for path in outside} == {404}

    write_files(folder, {"references/fields.md": "An okapifield is signed."})
    eventually(lambda: found(proxy, "okapifield") == ["forms"])


def test_a_manual_skill_is_never_offered(proxy, skills_folder):
    manual = "---\ndescription: Deploy the quokka service\ndisable-model-invocation: true\n---\nShip quokka."
    write_files(skills_folder, {"quokka/SKILL.md": manual})
    eventually(lambda: proxy.http.get("/v1/library/quokka").is_success)
    proxy.save("profiles", lambda document: document["profiles"]["coding"].update(library="on"))
    assert "quokka" not in proxy.explain(unique("Deploy the quokka service"), tools=AGENT)["packages"]
    assert "quokka" not in found(proxy, "quokka") + [
        skill["name"] for skill in proxy.http.get("/v1/library").json()["skills"]
    ]


def test_skills_as_others_write_them(tmp_path):
    shelf = read(
        tmp_path,
        {
            "post/SKILL.md": "---\ndescription: Post to the #releases channel\nwhen_to_use: announcing\n---\nb",
            "plain/SKILL.md": "---\nname: plain # a comment\n---\n# Title\n\nFirst\nparagraph.\n\nSecond.",
            "old/SKILL.md": "---\ndescription: Привет\n---\nb".encode("cp1251"),
            "venv/lib/site-packages/theirs/SKILL.md": SKILL,
        },
    )
    assert list(shelf.skills) == ["old", "plain", "post"]
    assert (shelf.skills["post"].description, shelf.skills["post"].keywords) == (
        "Post to the #releases channel",
        "announcing",
    )
    assert shelf.skills["plain"].description == "First paragraph."
    assert [(problem.path, problem.message[:23]) for problem in shelf.problems] == [
        ("old/SKILL.md", "line 2: it is not UTF-8")
    ]


@pytest.mark.parametrize(
    "line", [" tools: []", "\ttools: []", "tools = []", " tools = []", "tools []", "description: b"]
)
def test_a_workers_line_that_would_be_swallowed_is_refused(tmp_path, line):
    write_files(tmp_path, {"teams/a/workers/b/WORKER.md": f"---\ndescription: Helps\n{line}\n---\nHelp."})
    workers, errors, _ = read_workforce(tmp_path)
    assert (workers, "line 3" in str(errors)) == ([], True)
