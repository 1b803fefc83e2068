import contextlib
import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem.library.index import Index, terms, weighted_text
from tandem.library.shelf import Shelf
from tandem.library.skill import Skill
from tandem.packages.frontmatter import FileError, decode, parse
from tandem.packages.package import cut
from tests.support.server import eventually, write_files

CLEAN = "---\nname: café\ndescription: Use when “brewing”\n---\n\n"
CLEAN += "Grind {{fine}}.\n\n---\n\n```\n## Reference\n```\n\n## Reference\n\nMore.\n"
BOMB = "a: &a [x, x]\n" + "".join(
    f"{'a' * (n + 1)}: &{'a' * (n + 1)} [{', '.join(['*' + 'a' * n] * 9)}]\n" for n in range(1, 30)
)


def shelf_of(root, files):
    shelf = Shelf([write_files(root, files)])
    shelf.read()
    return shelf


def skill_file(name, description="d", body="b"):
    return f"---\nname: {name}\ndescription: {description}\n---\n{body}"


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("---\n", "--- \n", 2),
        *(
            CLEAN.replace("name:", f"{key}\nname:")
            for key in ("tags: [a, b", "made: 2024-01-01", "hint: a: b", "deep: " + "[" * 9000, BOMB)
        ),
    ],
    ids=range(12),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, saved):
    skill = shelf_of(tmp_path, {".claude/skills/x/SKILL.md": saved}).skills["café"]
    assert (skill.description, skill.reference) == ("Use when “brewing”", "More.")
    assert skill.body == "Grind {{fine}}.\n\n---\n\n```\n## Reference\n```"


def test_one_bad_file_never_costs_another_and_the_shallower_name_wins(tmp_path):
    files = {"a/deep/SKILL.md": skill_file("same", "loser"), "z/SKILL.md": skill_file("same", "When: always")}
    files |= {
        "bare/SKILL.md": "# Words",
        "mute/SKILL.md": "---\nname: m\ndescription:\n---\n",
        "huge/SKILL.md": "x" * 2**21,
    }
    (tmp_path / "loop").symlink_to(tmp_path)
    shelf = shelf_of(tmp_path, files | {"INDEX.md": "- same: debug, plan"})
    assert [(skill.description, skill.classes) for skill in shelf.skills.values()] == [
        ("When: always", ("debug", "plan"))
    ]
    assert {problem.path: problem.message[:6] for problem in shelf.problems} == dict.fromkeys(
        files.keys() - {"z/SKILL.md"}, "line 1"
    ) | {"mute/SKILL.md": "line 3"}


@given(
    st.lists(
        st.sampled_from(
            [
                "---\n",
                "a: ",
                "description: ",
                "[",
                '"',
                "&x ",
                "*x",
                "\n",
                "  ",
                "- ",
                "|",
                "é",
                "\t",
                "\0",
                "!!",
                "? ",
                "=",
                "<<: ",
                "0x_",
            ]
        )
    )
)
def test_frontmatter_is_read_or_refused_and_never_crashes(pieces):
    with contextlib.suppress(FileError):
        assert isinstance(parse(decode(f"---\n{''.join(pieces)}\n---\n".encode())).text("description"), str)


def test_a_long_text_is_cut_at_a_paragraph_and_never_inside_a_fence():
    assert cut("a" * 30 + "\n\n```\nx\n\n" + "y" * 99, 20, "[more]") == "a" * 30 + "\n\n[more]"


def test_scores_follow_the_formula_and_ties_go_by_name():
    skills = [
        Skill("tea", "green leaves", "steep leaves gently"),
        Skill("leaves", "rake", "autumn"),
        Skill("bread", "dough", "steep price"),
    ]
    counts = {skill.name: Counter(terms(weighted_text(skill))) for skill in skills}
    assert counts["tea"] == {"tea": 3, "green": 2, "leav": 3, "steep": 1, "gentl": 1}
    mean = sum(c.total() for c in counts.values()) / 3

    def score(own):
        holders = {word: sum(word in c for c in counts.values()) for word in ("leav", "steep")}
        idf = {word: math.log(1 + (3 - n + 0.5) / (n + 0.5)) for word, n in holders.items()}
        return sum(idf[w] * own[w] * 2.2 / (own[w] + 1.2 * (0.25 + 0.75 * own.total() / mean)) for w in idf)

    found = {skill.name: found for skill, found in Index(skills).search("steep leaves", 5)}
    assert found == pytest.approx({name: score(own) for name, own in counts.items()}, abs=1e-4)
    twins = Index(Skill(f"s{n:04}", "twin", "word " * 120) for n in reversed(range(2000)))
    assert [skill.name for skill, _ in twins.search("twin", 3)] == ["s0000", "s0001", "s0002"]


@pytest.mark.parametrize("query", ['"unclosed', "a AND", "c++", "name:x", "café", "日本語", "*", "(((", "\0"])
def test_any_query_is_plain_words(proxy, query):
    assert proxy.http.get("/v1/library/search", params={"q": query}).status_code == 200


@pytest.mark.parametrize(
    ("path", "status"), [("search", 422), ("search?q=a&k=21", 422), ("search?q=a&class=x", 422), ("ghost", 404)]
)
def test_the_routes_errors(proxy, path, status):
    assert proxy.http.get(f"/v1/library/{path}").status_code == status


def test_changes_to_a_file_the_listing_and_the_document_become_searchable(proxy, skills_folder):
    def found(**params):
        return [hit["name"] for hit in proxy.http.get("/v1/library/search", params={"q": "marmalade"} | params).json()]

    write_files(skills_folder, {"jam/SKILL.md": skill_file("jam", "Making marmalade"), "bad/SKILL.md": "x"})
    eventually(lambda: found(**{"class": "chat"}) == ["jam"])
    write_files(skills_folder, {"INDEX.md": "| jam | plan |"})
    eventually(lambda: found(**{"class": "chat"}) == [])
    assert proxy.http.get("/v1/library/jam").json() == {
        "name": "jam",
        "description": "Making marmalade",
        "classes": ["plan"],
        "body": "b",
        "reference": "",
        "files": [],
    }
    assert "bad/SKILL.md" in [problem["path"] for problem in proxy.http.get("/v1/library").json()["problems"]]
    proxy.save(
        "packages", lambda d: d["packages"].update(jam={"source": "skill:jam", "library": True, "enabled": False})
    )
    assert found() == []
