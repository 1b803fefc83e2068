import time

import pytest

from tandem.actors.errors import ConflictError, FailedError
from tandem.actors.messages import store
from tandem.actors.store.actor import StoreActor
from tandem.actors.store.documents import DocumentTable
from tandem.actors.store.journal import JournalTable
from tandem.actors.store.schema import open_database
from tests.support.homes import zero_page


async def test_a_full_disk_refuses_the_save_and_keeps_what_there_is(tmp_path):
    actor = StoreActor(tmp_path, 30)
    await actor.receive(store.ReadDocuments({"packages": {"a": 1}}))
    actor._documents._database.execute("PRAGMA max_page_count = 1")  # SQLite then reports a full disk
    with pytest.raises(FailedError, match=r"Nothing was saved.*full"):
        await actor.receive(store.SaveDocument("packages", {"a": "x" * 100_000}, 1, ""))
    assert (await actor.receive(store.ReadDocuments({"packages": {}})))["packages"].document == {"a": 1}


async def test_a_proposal_is_applied_once_even_if_two_saves_race(tmp_path):
    actor = StoreActor(tmp_path, 30)
    await actor.receive(store.SaveDocument("packages", {}, 0, "", applies="p1"))
    with pytest.raises(ConflictError):
        await actor.receive(store.SaveDocument("packages", {}, 1, "", applies="p1"))
    assert len(await actor.receive(store.ReadVersions("packages", 9))) == 1


async def test_a_broken_file_costs_no_other(tmp_path):
    await StoreActor(tmp_path, 30).receive(store.AddMemory('a "title": with ---', "The cat is called Miso.", ""))
    (tmp_path / "memory" / "broken.md").write_text("no frontmatter")
    ((memory, _),) = await StoreActor(tmp_path, 30).receive(store.SearchMemories("cat", 5, None))
    assert (memory.title, memory.text) == ('a "title": with ---', "The cat is called Miso.")


def test_old_rows_are_pruned_with_their_tags(tmp_path):
    database, now = open_database(tmp_path), time.time()
    journal = JournalTable(database)
    journal.append(*(store.AppendJournal(at, "turn", {"packages": ["p"]}) for at in (now - 9e6, now - 2e5, now)))
    while journal.prune_some(now - 1e6):
        pass
    assert len(journal.read(store.ReadJournal(None, 9, tag="package:p"))) == 2
    assert database.execute("SELECT count(*) FROM journal_tags").fetchone() == (4,)
    assert (journal.package_uses(24), journal.package_uses(168)) == ({"p": 1}, {"p": 2})


@pytest.mark.parametrize("table", ["sqlite_master", "documents", "sessions", "notes", "journal"])
async def test_a_damaged_database_is_left_alone_and_chats_get_what_they_need(tmp_path, table):
    database = open_database(tmp_path)
    DocumentTable(database).save(store.SaveDocument("packages", {"mine": 1}, 0, ""))
    (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,)).fetchone() or (1,)
    database.close()
    damaged = zero_page(tmp_path, page)
    actor = StoreActor(tmp_path, 30)
    documents = await actor.receive(store.ReadDocuments({"packages": {"shipped": 1}}))
    assert list(documents["packages"].document) == ["shipped" if table in ("sqlite_master", "documents") else "mine"]
    session = store.Session("id", notes=((0, "A note."),))
    await actor.receive(store.SaveSession("key", "tools", session))
    assert await actor.receive(store.FindSession(("key",), "tools")) == (0, session)
    with pytest.raises(FailedError, match="is damaged"):
        await actor.receive(store.SaveDocument("packages", {}, 1, ""))
    assert (tmp_path / "tandem.db").read_bytes() == damaged


async def test_damage_that_appears_later_is_noticed(tmp_path):
    actor = StoreActor(tmp_path, 30)
    await actor.receive(store.SaveSession("key", "tools", store.Session("id")))
    database = actor._sessions._database
    (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'sessions'").fetchone()
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    database.execute("PRAGMA shrink_memory")
    zero_page(tmp_path, page)
    assert await actor.receive(store.FindSession(("key",), "tools")) is None
    assert "is damaged" in actor.pulse().problem
