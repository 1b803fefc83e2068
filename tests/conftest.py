import gc
import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from tandem.actors.hub import decider_folder, multilingual_folder
from tandem.actors.settings import Settings
from tandem.ops.driver.workforce import generate
from tests.support import workforce
from tests.support.backend import Backend
from tests.support.server import SMALL, Server, write_files

os.environ["TANDEM_CONFIG"] = os.devnull  # not the contributor's own
if sys.platform != "linux":  # there is no bubblewrap, and the tests run no model's code
    os.environ["TANDEM_UNCONFINED"] = "1"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Each model that is loaded collects garbage, which would walk all of torch's and transformers' modules."""
    gc.freeze()


@pytest.fixture(scope="session")
def scripted():
    with Backend() as backend:
        yield backend
        backend.shutdown()


@pytest.fixture
def backend(scripted):
    scripted.reset()
    return scripted


@pytest.fixture(scope="session")
def laya_folder(tmp_path_factory):
    from tests.support.models import save_tiny_laya

    return save_tiny_laya(tmp_path_factory.mktemp("laya"))


@pytest.fixture(scope="session")
def skills_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("skills")


@pytest.fixture(scope="session")
def proxy_server(scripted, skills_folder, tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("workforce"), workforce.FILES)
    generate(folder, check=False)
    decider_folder("minilm", Settings())  # a server that downloads keeps its connection to the hub for a while
    multilingual_folder(Settings())
    flags = (*scripted.flags, "--deciders", "minilm", "--skills", skills_folder, "--workforce", folder)
    limits = {
        "TANDEM_LIBRARY_RATE": "100000",
        "TANDEM_ASK_RATE": "100000",
        "TANDEM_BLOCK_TIMEOUT_S": "3",
        "TANDEM_WORKER_STEPS": "3",
    }
    with Server(tmp_path_factory.mktemp("proxy") / "home", *flags, **limits) as server:
        yield server


@pytest.fixture
def proxy(proxy_server, backend):
    """The real server with MiniLM, in front of the scripted backend."""
    proxy_server.relist_backends()
    yield proxy_server
    proxy_server.restore_documents()


@pytest.fixture(scope="session")
def local_server(laya_folder, tmp_path_factory):
    flags = ("--model", SMALL, "--deciders", f"minilm,self,tiny={laya_folder}")
    limits = {"TANDEM_BATCH_SIZE": "4", "TANDEM_QUEUE_SIZE": "2", "TANDEM_ASK_RATE": "100000"}
    with Server(tmp_path_factory.mktemp("local") / "home", *flags, **limits) as server:
        yield server


@pytest.fixture
def local(local_server):
    """The real server with a real model."""
    yield local_server
    local_server.restore_documents()


@pytest.fixture(scope="session")
def keyed_server(scripted, tmp_path_factory):
    limits = {
        "TANDEM_API_KEY": "the-key",
        "TANDEM_API_KEYS": "ada=adas-key,bo=bos-key",
        "TANDEM_LIBRARY_RATE": "40",
        "TANDEM_BACKEND_TIMEOUT_S": "4",
        "TANDEM_BACKEND_KEY": "up-key",
    }
    flags = (*scripted.flags, "--deciders", "none", "--allow-origin", "https://app.example")
    with Server(tmp_path_factory.mktemp("keyed") / "home", *flags, **limits) as server:
        yield server


@pytest.fixture
def keyed(keyed_server, backend):
    """The real server with a key and no deciders."""
    keyed_server.relist_backends()
    return keyed_server
