"""Everything that the API actor holds, put together once."""

from collections.abc import Mapping

from tandem.actors.actor import in_background
from tandem.actors.settings import MINILM, Settings
from tandem.api.activity import Activity
from tandem.api.completions import Completions
from tandem.api.conductor.classifier import Classifier
from tandem.api.conductor.conductor import Conductor
from tandem.api.deciding.asking import Asking
from tandem.api.deciding.deciders import Deciders
from tandem.api.deciding.drives import Drives
from tandem.api.devices.devices import Devices
from tandem.api.documents.live import LiveDocuments
from tandem.api.documents.texts import PackageTexts
from tandem.api.helpers.memory_writer import MemoryWriter
from tandem.api.helpers.observers import Observers
from tandem.api.journal import Journal
from tandem.api.memory.extractor import MemoryExtractor
from tandem.api.metrics import Metrics
from tandem.api.peers import Peers
from tandem.api.rate import Rate
from tandem.api.reasoners.backend import Backend
from tandem.api.reasoners.reasoner import Reasoners
from tandem.api.turns import Traffic, Turns
from tandem.api.web.sign_in import SignIn
from tandem.api.workers.loop import Workers
from tandem.api.workers.processes import Processes
from tandem.packages.workforce.profile import WorkerProfile


class Services:
    def __init__(self, settings: Settings, roster: Mapping[str, WorkerProfile]) -> None:
        if settings.admin_token is None:
            raise ValueError("the driver gives the API actor its admin token")
        self.settings, self.roster = settings, roster
        self.sign_in = SignIn(settings.admin_token.get_secret_value())
        self.peers = peers = Peers()
        self.metrics = metrics = Metrics()
        self.activity, self.traffic = Activity(), Traffic()
        self.journal = journal = Journal(peers)
        self.documents = documents = LiveDocuments(settings, peers)
        self.texts = PackageTexts(documents, peers)
        self.library_rate = Rate(settings.library_rate, 60, "library calls a minute (TANDEM_LIBRARY_RATE)")
        self.memory_rate = Rate(settings.library_rate, 60, "memory calls a minute (TANDEM_LIBRARY_RATE)")
        self.ask_rate = Rate(settings.ask_rate, 60, "texts a minute (TANDEM_ASK_RATE)")
        self.drives = Drives(journal)

        backends = {backend_id: Backend(backend_id, settings) for backend_id in settings.backend}
        devices = Devices(settings, peers, metrics, self.activity)
        self.deciders = Deciders(settings, peers, devices, documents, backends)
        self.asking = Asking(self.deciders, documents, peers, metrics)
        self.classifier = Classifier(settings, self.asking)
        self.conductor = Conductor(settings, documents, peers, self.classifier, journal)

        reasoners = Reasoners(settings, peers, devices, backends)
        completions = Completions(documents, metrics, self.activity)
        self.turns = Turns(
            self.conductor, reasoners, completions, MemoryExtractor(peers, self.texts, journal), journal, metrics
        )
        processes = Processes(peers, settings.block_timeout_s)
        self.workers = Workers(
            roster,
            settings.worker_steps,
            processes,
            peers,
            reasoners,
            completions,
            self.classifier,
            documents,
            journal,
            metrics,
        )
        self._writer = MemoryWriter(documents, self.asking, reasoners, completions, peers, journal, self.traffic)
        self._warm = False

    def start(self) -> None:
        self.documents.on_change.append(self.deciders.apply_document)
        self.documents.start()
        self._writer.start()
        if self.settings.decider_models:
            observers = Observers(self.documents, self.asking, self.journal, self.traffic, self.conductor.suspicions)
            self.traffic.on_answered.append(observers.observe)
        in_background(self._keep_router_warm())

    def not_ready(self) -> list[str]:
        """Why the server is not ready: nothing, once it is."""
        names = self.settings.reasoner_names
        absent = [name for name in ("store", "library") if not self.peers[name].address]
        absent += names if not any(self.peers[name].address for name in names) else []
        absent += self.deciders.still_loading() if self.documents.loaded.is_set() else []
        reasons = [self.peers.absence(name).message for name in absent]
        if not reasons and not self.documents.indexed:
            reasons.append("The library is being indexed.")
        if not reasons and self.peers[MINILM].address and not self._warm:
            reasons.append("The router's examples are being embedded.")
        return reasons

    async def _keep_router_warm(self) -> None:
        await self.documents.loaded.wait()
        instance = None
        while True:
            instance = await self.peers.successor(MINILM, instance)
            await self.classifier.warm(self.documents.current)
            self._warm = True
