"""Real agents from npm. They run with a scratch home, in a network namespace that has only loopback."""

import os
import subprocess
from pathlib import Path

from huggingface_hub import constants

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "build/agents"
PACKAGES = [
    "@anthropic-ai/claude-code@2.1",
    "@openai/codex@0.177",
    "opencode-ai@1.19",
    "@earendil-works/pi-coding-agent@1.11",  # it needs Node.js 22
]
QUIET = {"PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1", "PI_TELEMETRY": "0", "npm_config_offline": "true"}
QUIET |= {
    f"OPENCODE_DISABLE_{part}": "1"
    for part in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE")
}


def run_on_loopback(*command, home, with_agents=True):
    """With the agents on the PATH, and the models that are already downloaded."""
    if with_agents and not (FOLDER / "node_modules/@earendil-works").exists():
        subprocess.run(["npm", "install", "--prefix", FOLDER, *PACKAGES], check=True)
    environment = QUIET | {
        "HOME": str(home),
        "PYTHONPATH": str(ROOT),
        "PATH": f"{FOLDER}/node_modules/.bin:{os.environ['PATH']}",
        "HF_HUB_CACHE": constants.HF_HUB_CACHE,
        "HF_HUB_OFFLINE": "1",
    }
    inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", *command]
    subprocess.run(["unshare", "--map-root-user", "--net", *inside], env=environment, cwd=ROOT, check=True)
