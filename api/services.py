"""Everything that the API actor holds, put together once."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from tandem.actors.actor import in_background
from tandem.actors.settings import MINILM, Settings
from tandem.api.activity import Activity
from tandem.api.chat.checking import CheckAnswer
from tandem.api.chat.completions import Completions
from tandem.api.chat.fitting import FitClient
from tandem.api.chat.stage import chain
from tandem.api.chat.stages import chat_stages
from tandem.api.chat.tracing import TraceTurn
from tandem.api.chat.traffic import Traffic
from tandem.api.chat.verdicts import Verdicts
from tandem.api.checks.registry import CHECKS
from tandem.api.conductor.classifier import Classifier
from tandem.api.conductor.conductor import Conductor
from tandem.api.deciding.asking import Asking
from tandem.api.deciding.deciders import Deciders
from tandem.api.deciding.drives import Drives
from tandem.api.deciding.reading import Reading
from tandem.api.deciding.vectors import Vectors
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
from tandem.api.reading.meanings import questions
from tandem.api.reasoners.backend import Backend
from tandem.api.reasoners.reasoner import Reasoners
from tandem.api.traces.keeping import Traces
from tandem.api.web.chat_handler import ChatHandler
from tandem.api.web.created_models import CreatedModels
from tandem.api.web.model_names import ModelNames
from tandem.api.web.sign_in import SignIn
from tandem.api.workers.calls import Calls
from tandem.api.workers.loop import ToolLoop
from tandem.api.workers.processes import Processes
from tandem.api.workers.stage import RunWorker
from tandem.packages.workforce.profile import WorkerProfile

if TYPE_CHECKING:
    from tandem.api.traces.otlp import Exporter


def _exporter(settings: Settings) -> "Exporter | None":
    if not settings.otlp_endpoint:
        return None
    from tandem.api.traces.otlp import Exporter  # only a server that exports pays for importing the SDK

    return Exporter(str(settings.otlp_endpoint), with_content=settings.otlp_content)


class Services:
    def __init__(self, settings: Settings, roster: Mapping[str, WorkerProfile]) -> None:
        if settings.admin_token is None:
            raise ValueError("the driver gives the API actor its admin token")
        self.settings = settings
        self.roster = roster
        self.sign_in = SignIn(settings.admin_token.get_secret_value())
        self.peers = peers = Peers()
        self.metrics = metrics = Metrics()
        self.activity = Activity()
        self.traffic = Traffic()
        self.journal = journal = Journal(peers)
        self.documents = documents = LiveDocuments(settings, peers, roster, CHECKS)
        self.texts = PackageTexts(documents, peers)
        self.library_rate = Rate(settings.library_rate, 60, "library calls a minute (TANDEM_LIBRARY_RATE)")
        self.memory_rate = Rate(settings.library_rate, 60, "memory calls a minute (TANDEM_LIBRARY_RATE)")
        self.ask_rate = Rate(settings.ask_rate, 60, "texts a minute (TANDEM_ASK_RATE)")
        self.drives = Drives(journal)

        self.backends = backends = {backend_id: Backend.of(backend_id, settings) for backend_id in settings.backend}
        devices = Devices(settings, peers, metrics, self.activity)
        self.reasoners = reasoners = Reasoners(settings, peers, devices, backends)
        self.deciders = Deciders(settings, peers, devices, documents, backends, reasoners.child)
        self.asking = Asking(self.deciders, documents, peers, metrics)
        self.vectors = Vectors(settings, self.asking, reasoners, backends)
        self.classifier = Classifier(settings, self.asking)
        parameters = reasoners.served_backends_parameters
        self.conductor = Conductor(settings, documents, peers, self.classifier, journal, parameters)

        self.completions = completions = Completions(documents, metrics, self.activity)
        self.extractor = MemoryExtractor(peers, self.texts, journal)
        self.reading = reading = Reading(settings, self.asking, peers)
        self.traces = Traces(settings)
        self.exporter = _exporter(settings)
        verdicts = Verdicts(journal, metrics)
        stages = chat_stages(
            traffic=self.traffic,
            documents=documents,
            conductor=self.conductor,
            reasoners=reasoners,
            extractor=self.extractor,
            journal=journal,
            metrics=metrics,
            trace=TraceTurn([self.traces.add, *([self.exporter.export] if self.exporter else [])]),
            fit_client=FitClient(settings, self.conductor),
            run_worker=self._worker_stage(reasoners),
            check=CheckAnswer(settings.coaching, documents, roster, self.conductor, reading, verdicts),
        )
        self.names = ModelNames(
            settings, roster, reasoners.backend_models, reasoners.local, CreatedModels(settings.home)
        )
        chained = chain(stages, completions.for_turn)
        self.chats = ChatHandler(settings, self.sign_in, self.names, chained)
        self._writer = MemoryWriter(documents, self.asking, reasoners, completions, peers, journal, self.traffic)
        self._warm = False
        self.pulling: str | None = None  # the model that is being downloaded

    def _worker_stage(self, reasoners: Reasoners) -> RunWorker:
        processes = Processes(self.peers, self.settings.block_timeout_s)
        calls = Calls(processes, self.journal, self.metrics)
        loop = ToolLoop(self.roster, self.settings.worker_steps, reasoners, processes, calls)
        return RunWorker(loop, self.peers, self.classifier, self.documents)

    def start(self) -> None:
        self.documents.on_change.append(self.deciders.apply_document)
        self.documents.start()
        self._writer.start()
        if self.settings.reasoner_names == ["llm"]:
            in_background(self.reasoners.leases.count_as_idle_once_loaded("llm"))
        for backend in self.backends.values():
            in_background(backend.watch())
        if self.settings.decider_models:
            suspicions = self.conductor.suspicions
            observers = Observers(self.documents, self.asking, self.reading, self.journal, self.traffic, suspicions)
            self.traffic.on_answered.append(observers.observe)
        in_background(self._keep_router_warm())

    def not_ready(self) -> list[str]:
        """Why the server is not ready: nothing, once it is."""
        if absent := self._absent_actors():
            return [self.peers.absence(name).message for name in absent]
        if any(backend.listing is None for backend in self.backends.values()):
            return ["The backends are being asked for their models."]
        if not self.documents.loaded.is_set():
            return ["The documents are being read from the store."]
        if not self.documents.indexed:
            return ["The library is being indexed."]
        if self.peers[MINILM].address and not self._warm:
            return ["The router's examples are being embedded."]
        return []

    def backend_problems(self) -> dict[str, str]:
        """By `backend:ID`."""
        return {
            f"backend:{backend_id}": f"The backend {backend_id} does not answer ({backend.listing.problem})."
            for backend_id, backend in self.backends.items()
            if backend.listing and backend.listing.problem
        }

    def _absent_actors(self) -> list[str]:
        absent = [name for name in ("store", "library") if not self.peers[name].address]
        replicas = self.settings.reasoner_names
        if not any(self.peers[name].address or self.peers[name].on_demand for name in replicas):
            absent += replicas
        if self.documents.loaded.is_set():
            absent += self.deciders.still_loading()
        return absent

    async def _keep_router_warm(self) -> None:
        await self.documents.loaded.wait()
        instance = None
        while True:
            instance = await self.peers.successor(MINILM, instance)
            await self.classifier.warm(self.documents.current, tuple(questions().values()))
            self._warm = True
