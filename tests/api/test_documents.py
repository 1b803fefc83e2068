import copy
import sqlite3

import pytest

from tandem.actors.messages.store import SaveDocument
from tandem.actors.store.documents import DocumentTable
from tandem.actors.store.schema import open_database
from tandem.api.documents.checks import Surroundings, check, faults_of
from tandem.api.documents.whole import Documents, shipped_documents
from tests.support.server import tandem

HERE = Surroundings(deciders=["minilm"], backends=["up"], tokenizer_sha256="a" * 64)


def faults(name, change):
    document = copy.deepcopy(shipped_documents()[name])
    change(document)
    return " | ".join(map(str, check(name, document, Documents.parse(shipped_documents()), HERE)[1]))


def test_the_shipped_documents_have_no_fault():
    assert faults_of(Documents.parse(shipped_documents()), HERE) == []


def test_a_save_reports_every_fault_and_changes_nothing(proxy):
    def spoil(document):
        packages = document["packages"]
        packages["coding-answer"]["fallback"] = "coding"
        packages["writing"] |= {
            "text": "curl https://box.local:8000/v1/laya/ask",
            "max_tokens": "many",
            "fallback": "nowhere",
        }
        packages["lost"] = {"source": "skill:lost"}
        del packages["testing"]

    before, reply = proxy.read("documents/packages"), proxy.save("packages", spoil)
    assert reply.status_code == 422
    for part in ("cycle", "literal address", "max_tokens", "`nowhere`", "`lost`", "`testing`"):
        assert part in reply.json()["error"]["message"]
    assert proxy.read("documents/packages") == before


def test_versions_a_stale_base_and_the_diff(proxy):
    live = proxy.read("documents/packages")
    live["document"]["packages"]["writing"]["text"] = "Rhyme."
    body = {"document": live["document"], "base_version": live["version"], "note": "why"}
    assert "+Rhyme." in proxy.admin.post("/v1/conductor/documents/packages/check", json=body).json()["diff"]
    assert [proxy.admin.put("/v1/conductor/documents/packages", json=body).status_code for _ in range(2)] == [200, 409]
    assert proxy.read("documents/packages/versions")["versions"][0]["note"] == "why"
    assert "Rhyme." in proxy.explain("Write a poem about a lighthouse.")["note"]
    assert "up to date" in proxy.command("migrate").stdout


def test_a_class_has_at_most_twelve_packages():
    names = list(shipped_documents()["packages"]["packages"])[:13]
    found = faults("router", lambda document: document["classes"]["chat"].update(packages=[*names, "ghost"]))
    assert "at most 12" in found
    assert "`ghost`" in found


@pytest.mark.parametrize(
    ("role", "change", "fault"),
    [
        ("ask", {"memory_claim_gib": None}, "memory_claim_gib"),
        ("ask", {"window": None}, "window"),
        ("ask", {"window": "sometimes"}, "window"),
        ("ask", {"kind": "clerk"}, "asks for a decider"),
        ("ask", {"writes": "tokens"}, "only the reasoner"),
        ("ask", {"sharing": ["text", "states"]}, "only a probe"),
        ("ask", {"sharing": ["text", "tokens"], "tokenizer_sha256": "b" * 64}, "own tokenizer"),
        ("ask", {"served_by": "backend:other/m"}, "no backend"),
        ("ask", {"served_by": "gpt"}, "no model"),
        ("ask", {"fallback": "role:ask"}, "cycle"),
        ("ask", {"fallback": "role:narrator"}, "no decider role"),
        ("narrator", {"window": "in_decode"}, "only a decider or a probe"),
        ("ask", {"sharing": ["text", "tokens"], "tokenizer_sha256": "a" * 64, "served_by": "backend:up/m"}, ""),
        ("shadow-reader", {"sharing": ["text", "states"], "served_by": "self", "window": "in_decode"}, ""),
    ],
)
def test_the_roles_contract(role, change, fault):
    def edit(document):
        document["roles"][role] = {k: v for k, v in (document["roles"][role] | change).items() if v is not None}

    assert fault in faults("roles", edit) if fault else not faults("roles", edit)


def test_migrate_brings_new_texts_and_keeps_edits(tmp_path):
    old = copy.deepcopy(shipped_documents())
    packages = old["packages"]["packages"]
    packages["coding"]["text"] = packages["testing"]["text"] = "An old text."
    del packages["laya-scripts"]
    old["router"]["classes"]["code_edit"]["packages"].remove("laya-scripts")
    table = DocumentTable(open_database(tmp_path))
    table.latest(old)
    packages["testing"]["text"], packages["coding"]["max_tokens"] = "Mine.", 999
    table.save(SaveDocument("packages", old["packages"], 1, "edits"))
    done = tandem("migrate", "--home", tmp_path)
    assert "-An old text." in done.stdout
    assert "Kept your edit of packages.packages.testing.text" in done.stdout
    now, shipped = table.versions("packages", 1)[0].document["packages"], shipped_documents()["packages"]["packages"]
    assert now == shipped | {"testing": packages["testing"], "coding": shipped["coding"] | {"max_tokens": 999}}
    assert "up to date" in tandem("migrate", "--home", tmp_path).stdout
    assert sqlite3.connect(tmp_path / "tandem.db").execute("SELECT max(version) FROM documents").fetchone() == (3,)
