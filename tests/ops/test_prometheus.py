import json
import shutil
import subprocess
from pathlib import Path

import httpx

from tandem.ops.launch import free_port
from tests.support.server import AGENT, eventually, unique

OPS = Path(__file__).parents[2] / "ops"


def test_promtool_accepts_it_all_and_every_dashboard_query_returns_data(local, tmp_path):
    local.save("packages", lambda document: document["packages"]["coding"].update(text="Use tabs.")).raise_for_status()
    always = {"grammar": "always"}  # so that a guard is counted, whatever the model writes
    local.save("profiles", lambda document: document["profiles"]["coding"].update(guards=always)).raise_for_status()

    def traffic():
        local.chat(unique("Write a Python function."), {"X-Tandem-Coaching": "off"}, tools=AGENT, max_tokens=4)
        local.chat(unique("Tell a story."), max_tokens=24, ignore_eos=True)  # more than one step can draft
        local.http.post("/v1/laya/ask", json={"question": "Which?", "choices": ["a", "b"], "text": "a"})
        local.http.get("/v1/library/git")

    traffic()
    subprocess.run(["promtool", "check", "metrics"], input=local.http.get("/metrics").content, check=True)
    subprocess.run(["promtool", "check", "config", OPS / "prometheus/prometheus.yml"], check=True)
    config = shutil.copytree(OPS / "prometheus", tmp_path / "config") / "prometheus.yml"
    config.write_text(config.read_text().replace("8000", str(local.port)).replace("15s", "1s"))
    address = f"127.0.0.1:{free_port()}"
    panels = [panel for path in (OPS / "grafana").glob("*.json") for panel in json.loads(path.read_text())["panels"]]
    queries = [target["expr"].replace("$__rate_interval", "1m") for panel in panels for target in panel["targets"]]
    assert len(queries) > 12

    def values(query):
        result = (
            httpx.get(f"http://{address}/api/v1/query", params={"query": query}, trust_env=False)
            .raise_for_status()
            .json()
        )
        return [series for series in result["data"]["result"] if series["value"][1] != "NaN"]

    with subprocess.Popen(
        ["prometheus", f"--config.file={config}", f"--web.listen-address={address}"], cwd=tmp_path
    ) as prometheus:
        try:
            eventually(lambda: values("up == 1"))
            traffic()
            for query in queries:
                print(query)
                eventually(lambda query=query: values(query), 10)
        finally:
            prometheus.kill()
