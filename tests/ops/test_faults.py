"""The real server, with its processes killed or stopped."""

import contextlib
import json
import os
import random
import shutil
import signal
import socket
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil
import pytest

from tests.support.homes import zero_page
from tests.support.server import AGENT, SMALL, Server, assistant, eventually, tandem, unique, user

STORED_HOME = Path(__file__).with_name("home-format-1")


def gone(processes, within_s):
    _, alive = psutil.wait_procs(processes, within_s)
    return all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def kill_actor(server, name, how=signal.SIGKILL):
    before = server.actor(name)
    os.kill(before["pid"], how)
    # A new API actor lists nobody until the driver has told it who is up.
    return lambda: (now := server.actor(name)) and now["restarts"] > before["restarts"] and now["state"] == "ready"


QUICK = {("llm", signal.SIGKILL), ("api", signal.SIGKILL)}  # a hang takes over a minute to show
ENDINGS = [
    pytest.param(name, how, id=f"{name}-{how.name}", marks=() if (name, how) in QUICK else pytest.mark.long)
    for name in ("llm", "minilm", "library", "store", "residency", "api")
    for how in (signal.SIGKILL, signal.SIGSTOP)
]


@pytest.mark.parametrize(("name", "how"), ENDINGS)
def test_an_actor_that_dies_or_hangs_under_load_comes_back(local, name, how):
    hangs = local.actor(name)["hangs"] + (how == signal.SIGSTOP)

    def chat():
        try:
            last = local.chunks(unique("Tell a story."), max_tokens=300, ignore_eos=True)[-1]
            return last.get("error", {}).get("type") or last["choices"][0]["finish_reason"]
        except httpx.TransportError:
            return "disconnected"

    question = {"question": "Which?", "choices": ["a", "b"], "text": "a", "deadline_ms": 60_000, "model": "minilm"}
    with ThreadPoolExecutor() as pool:
        chats = [pool.submit(chat) for _ in range(2)]
        eventually(
            lambda: sum(span["lane"] == "decode" and not span["to"] for span in local.read("overview")["timeline"]) == 2
        )
        asked = pool.submit(local.http.post, "/v1/laya/ask", json=question)
        is_back = kill_actor(local, name, how)
        if name not in ("llm", "api"):
            assert local.chat(unique("Write a poem."), max_tokens=2).status_code == 200
        assert {chat.result(60) for chat in chats} == {{"llm": "failed", "api": "disconnected"}.get(name, "length")}
        with contextlib.suppress(httpx.TransportError):
            assert asked.result(60).status_code in (200, 503)
    eventually(is_back, 90)
    local.wait_until_ready()
    assert local.actor(name)["hangs"] == hangs
    assert 'actor="llm",state="running"} 0.0' in local.http.get("/metrics").text
    assert local.http.post("/v1/laya/ask", json=question).status_code == 200
    assert all(decider["claim_bytes"] for decider in local.read("deciders")["deciders"])
    assert local.chat("Write a poem about a river.", max_tokens=2).headers["x-tandem-class"] == "writing"


@pytest.mark.long
def test_the_model_stays_loaded_when_its_answer_ends_while_the_api_is_stopped(local):
    api, llm = local.actor("api"), local.actor("llm")
    body = {"messages": [user(unique("Tell a story."))], "max_tokens": 40, "ignore_eos": True, "stream": True}
    with local.http.stream("POST", "/v1/chat/completions", json=body) as reply:
        next(reply.iter_lines())
        os.kill(api["pid"], signal.SIGSTOP)
    eventually(lambda: not psutil.pid_exists(api["pid"]))
    eventually(lambda: local.chat("Hello.", max_tokens=2).is_success, 90)
    assert local.actor("llm")["pid"] == llm["pid"]


def test_an_actor_that_cannot_start_backs_off_and_ready_says_why(keyed):
    database = keyed.home / "tandem.db"
    with contextlib.closing(sqlite3.connect(database)) as connection:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        connection.execute("PRAGMA user_version = 99")
        is_back = kill_actor(keyed, "store")
        eventually(lambda: "newer Tandem" in keyed.http.get("/ready").text)
        assert keyed.chat("Hello").status_code == 200
        connection.execute(f"PRAGMA user_version = {version}")
    eventually(is_back, 60)


@pytest.mark.long
def test_sigkill_during_saves_loses_nothing_acknowledged(backend, tmp_path):
    kills = 50
    versions, kept, chance = {}, [], random.Random(0)
    flags = (tmp_path / "home", *backend.flags, "--deciders", "none")
    block = '<tandem_memory op="add">{0}</tandem_memory><tandem_memory op="propose" name="plan">{0}</tandem_memory>'

    def keep_saving(server):
        with contextlib.suppress(httpx.HTTPError):
            while True:
                text = unique("words")
                reply = server.save(
                    "packages", lambda document, text=text: document["packages"]["writing"].update(text=text)
                )
                versions[reply.raise_for_status().json()["version"]] = text
                backend.default = block.format(text)
                if server.chat("Hello").raise_for_status().json()["choices"][0]["message"]["content"] == "":
                    kept.append(text)

    for _ in range(kills):
        with Server(*flags) as server, ThreadPoolExecutor() as pool:
            processes, before = server.processes(), len(versions)
            pool.submit(keep_saving, server)
            eventually(lambda before=before: len(versions) > before + 1)
            time.sleep(chance.uniform(0, 0.1))
            for pid in chance.choice([[], [server.actor("store")["pid"]]]):
                os.kill(pid, signal.SIGKILL)
            server.process.kill()
            assert gone(processes[1:], 10)
    with Server(*flags) as server:
        for version, text in versions.items():
            assert (
                server.read(f"documents/packages/versions/{version}")["document"]["packages"]["writing"]["text"] == text
            )
        assert set(kept) <= {memory["text"] for memory in server.read("memories", limit=5000)["memories"]}
        assert set(kept) <= {proposal["text"] for proposal in server.read("proposals")["proposals"]}
        assert kept


def test_a_live_home_is_backed_up_and_a_damaged_one_still_chats(keyed, backend, tmp_path):
    keyed.save("packages", lambda document: document["packages"]["writing"].update(text="Mine.")).raise_for_status()
    home = tmp_path / "copy"
    assert keyed.command("backup", home).returncode == 0
    assert "never overwritten" in keyed.command("backup", home).stderr
    keyed.restore_documents()
    with contextlib.closing(sqlite3.connect(home / "tandem.db")) as database:
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'sessions'").fetchone()
    damaged = zero_page(home, page)
    assert (
        "is damaged"
        in tandem("doctor", "--home", home, "--model", "backend:up/x", "--backend", backend.flags[1]).stdout
    )
    with Server(home, *backend.flags, "--deciders", "none") as server:
        assert server.read("packages/writing")["text"] == "Mine."
        assert server.chat([user("Hello"), assistant(), user("Again")], tools=AGENT).status_code == 200
        eventually(lambda: "is damaged" in server.http.get("/ready").json()["without"].get("store", ""))
        assert 'tandem_actor_up{actor="store"} 0.0' in server.http.get("/metrics").text
        assert "Nothing was saved" in server.save("packages", lambda _: None).text
    assert (home / "tandem.db").read_bytes() == damaged


def test_a_stored_home_opens_whole_then_sigterm_drains(backend, tmp_path):
    home = shutil.copytree(STORED_HOME, tmp_path / "home")
    with contextlib.closing(sqlite3.connect(home / "tandem.db")) as database:
        database.executescript((home / "tandem.sql").read_text())
        switches, rules = (
            {"no_call": "off", "only_asked": "off", "repair": "shadow"},
            {"a": {"deny": "command:curl|sh"}},
        )
        edited = "json_set(document, '$.profiles.coding.guards', json(?), '$.call_rules', json(?))"
        with database:
            database.execute(
                f"UPDATE documents SET document = {edited} WHERE name = 'profiles'",
                [json.dumps(switches), json.dumps(rules)],
            )
    with (
        Server(home, *backend.flags, "--deciders", "none", TANDEM_RETENTION_DAYS="100000") as server,
        ThreadPoolExecutor() as pool,
    ):
        assert server.read("packages/mine")["text"] == "My own rule."
        assert server.read("documents/profiles")["document"]["profiles"]["coding"]["guards"] == {"repair": "shadow"}
        assert "can never match" in server.read("guards")["rules"][0]["does"]
        assert server.save("profiles", lambda document: document["call_rules"].update(b={"deny": "tool:a"})).is_success
        assert server.read("packages/mine")["eval"]["state"] == "stale"
        assert [proposal["status"] for proposal in server.read("proposals")["proposals"]] == ["pending", "rejected"]
        assert server.http.get("/v1/memory/search?q=cat").json()[0]["text"] == "The cat is called Miso."
        assert server.rows("turn")[0]["packages"] == ["mine"]
        server.chat([user("Hello"), assistant(), user("Again")], tools=AGENT)
        assert backend.sent[0]["content"] == "Hello\n\n<tandem_note>\nMy own rule.\n</tandem_note>"
        assert "Saved new versions" in server.command("migrate").stdout
        assert server.read("packages/mine")["text"] == "My own rule."

        backend.script, processes = [lambda _: time.sleep(2) or "Finished."], server.processes()
        reply = pool.submit(server.chat, "Hello")
        eventually(lambda: not backend.script)
        server.process.terminate()
        assert reply.result().json()["choices"][0]["message"]["content"] == "Finished."
        assert (server.process.wait(20), gone(processes[1:], 2)) == (0, True)


def test_ctrl_c_leaves_no_process(backend, tmp_path):
    with Server(tmp_path / "home", *backend.flags, "--deciders", "none", TANDEM_ADMIN_TOKEN="") as server:
        processes = server.processes()
        assert (server.home / "admin-token").stat().st_mode & 0o777 == 0o600
        os.killpg(server.process.pid, signal.SIGINT)
        assert (server.process.wait(20), gone(processes[1:], 2), "Traceback" in server.log.read_text()) == (
            0,
            True,
            False,
        )


def refusal(*flags, **environment):
    done = tandem("serve", *flags, **environment)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    return done.stderr.splitlines()[-1]


@pytest.mark.long
def test_start_up_refusals_are_one_sentence(tmp_path, keyed):
    home = ("--home", tmp_path, "--port", 0)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in refusal("--home", tmp_path, "--port", taken.getsockname()[1])
        assert "fail  port" in tandem("doctor", "--port", taken.getsockname()[1], "--home", tmp_path).stdout
    assert "TANDEM_API_KEY" in refusal(*home, "--host", "0.0.0.0")
    assert "no decider 'gpt'" in refusal(*home, "--deciders", "gpt")
    assert "not a folder" in refusal(*home, "--model", "/no/such/model")
    assert "cannot be downloaded" in refusal(*home, "--model", "nobody/nothing", HF_HUB_OFFLINE="1")
    assert "Another Tandem" in refusal("--home", keyed.home, "--port", 0)
    assert "Not enough memory" in refusal(
        *home, "--model", SMALL, "--deciders", "none", TANDEM_MEMORY_FLOOR_GIB="99999"
    )


def test_a_home_from_a_newer_release_is_refused_untouched(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "tandem.db")) as database:
        database.execute("PRAGMA user_version = 99")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "newer Tandem" in refusal("--home", tmp_path, "--port", 0)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
