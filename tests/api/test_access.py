import re
import subprocess
import sys

import httpx
import pytest

from tests.support.server import ADMIN, AGENT, unique, user

ADMIN_ROUTES = ("/v1/conductor/", "/v1/systemone", "/v1/predict")


def routes(server):
    paths = server.admin.get("/openapi.json").json()["paths"]
    return [(method, re.sub(r"\{\w+\}", "1", path)) for path, methods in paths.items() for method in methods]


def status(server, method, path, **headers):
    return httpx.request(method, server.url + path, headers=headers, trust_env=False).status_code


def test_every_route_keeps_its_rule_on_loopback(proxy):
    assert len(routes(proxy)) > 35
    for method, path in routes(proxy):
        is_admin, key = path.startswith(ADMIN_ROUTES), {"Authorization": f"Bearer {ADMIN}"}
        assert (status(proxy, method, path) == 401) == is_admin, path
        assert status(proxy, method, path, **key) not in (401, 403, 500, 503), path
        assert status(proxy, method, path, Host="evil.example", **key) == 403, path
        assert status(proxy, method, path, Origin="https://evil.example", **key) == 403, path
        answers_pages = status(proxy, method, path, Origin="http://localhost:5173", **key) != 403
        assert answers_pages == path.startswith(("/v1/library", "/v1/laya")), path


def test_every_route_keeps_its_rule_with_a_key(keyed, backend):
    keyed.chat(unique("Add a flag."), tools=AGENT)
    prefix = re.search(r"/s/\w+", backend.sent[0]["content"])[0]
    assert "the-key" not in str(backend.requests)
    for method, path in routes(keyed):
        assert (status(keyed, method, path) == 401) != path.startswith("/dashboard"), path
        with_key = status(keyed, method, path, Authorization="Bearer the-key", Host="any.example")
        assert (with_key in (401, 403)) == path.startswith(ADMIN_ROUTES), path
        opened = status(keyed, method, prefix + path) not in (401, 403)
        assert opened == path.startswith(("/v1/library", "/v1/laya", "/v1/memory")), path
        assert status(keyed, method, f"/s/guess{path}") in (401, 403), path


def test_cors_and_bodies(keyed):
    preflight = httpx.options(f"{keyed.url}/v1/library", headers={"Origin": "https://app.example"}, trust_env=False)
    assert preflight.headers["access-control-allow-origin"] == "https://app.example"
    form = keyed.http.post("/v1/chat/completions", content='{"messages": []}', headers={"content-type": "text/plain"})
    assert "application/json" in form.json()["error"]["message"]
    assert set(keyed.http.get("/no/such/route").json()["error"]) == {"message", "type", "param", "code"}


def test_with_no_deciders_their_routes_are_absent_and_chat_works(keyed):
    assert {keyed.http.post(path, json={}).status_code for path in ("/v1/laya/ask", "/v1/systemone")} == {404}
    assert keyed.http.get("/v1/laya/kit/laya_drive.py").status_code == 200
    assert keyed.explain([user("Write a poem.")], tools=AGENT)["class"] == "code_edit"
    assert not [process for process in keyed.processes() if any("libtorch" in m.path for m in process.memory_maps())]


def test_the_librarys_rate(keyed):
    replies = [keyed.http.get("/v1/library/git") for _ in range(41)]
    assert (replies[-1].status_code, int(replies[-1].headers["retry-after"]) > 0) == (429, True)


def test_nothing_listens_or_calls_beyond_loopback(proxy):
    for process in proxy.processes():
        assert "dashboard.py" not in " ".join(process.cmdline())
        for connection in process.net_connections():
            assert {end.ip.removeprefix("::ffff:") for end in (connection.laddr, connection.raddr) if end} == {
                "127.0.0.1"
            }


@pytest.mark.parametrize("examples", [5, pytest.param(60, marks=pytest.mark.long)])
def test_schemathesis_finds_no_500(proxy, tmp_path, examples):
    (tmp_path / "schemathesis.toml").write_text(
        '[checks.not_a_server_error]\nexpected-statuses = ["2xx", "3xx", "4xx", 503]\n'
    )
    options = [
        "--checks=not_a_server_error",
        "--phases=fuzzing",
        f"--max-examples={examples}",
        "--seed=1",
        "--suppress-health-check=all",
    ]
    command = [
        sys.executable,
        "-c",
        "from schemathesis.cli import schemathesis; schemathesis()",
        "run",
        f"{proxy.url}/openapi.json",
    ]
    done = subprocess.run(
        [*command, *options, "-H", f"Authorization: Bearer {ADMIN}"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-3000:]
    assert not re.search(r"(GET|POST|PUT|DELETE) /.* failed\n", proxy.log.read_text())  # a crash is answered as a 503
