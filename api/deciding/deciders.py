"""From a model's name, or `auto`, to a decider that is loaded."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tandem.actors.actor import Address
from tandem.actors.errors import RefusedError, RetryLaterError, UnprocessableError
from tandem.actors.messages.api import DesiredState
from tandem.actors.messages.decider import Question
from tandem.actors.settings import MINILM, SELF, Settings, backend_model
from tandem.api.deciding.backend_decider import BackendDecider
from tandem.api.devices.device import Device
from tandem.api.devices.devices import Devices
from tandem.api.documents.live import LiveDocuments
from tandem.api.peers import Peers
from tandem.api.reasoners.backend import Backend
from tandem.api.reasoners.child_engine import MODEL, ChildEngine
from tandem.packages.package import CHARS_PER_TOKEN

AUTO = "auto"

_GIVEN_UP = ("failed", "refused")
_CHAT_MODEL_READS_CHARS = 2_000  # every character is prefill, paid on the reasoner's own device


@dataclass(frozen=True, slots=True)
class DeciderHandle:
    name: str
    address: Address
    device: Device
    read_chars: int
    truncates: bool  # it cuts a long text by itself


def suits(name: str, questions: Sequence[Question]) -> bool:
    """An embedder knows what a text is like, not whether it is true or how much."""
    return name != MINILM or all(question.type == "choice" for question in questions)


class Deciders:
    def __init__(
        self,
        settings: Settings,
        peers: Peers,
        devices: Devices,
        documents: LiveDocuments,
        backends: Mapping[str, Backend],
        child: ChildEngine | None = None,
    ) -> None:
        self._settings = settings
        self._peers = peers
        self._devices = devices
        self._documents = documents
        self._backends = backends
        self._child = child
        self._applied: dict[str, str] = {}

    def load_policy(self, name: str) -> str:
        return self._documents.current.deciders.load_policy(name)

    def state(self, name: str) -> str:
        if name != SELF:
            return self._peers[name].state
        if not self._settings.reasoner_names:  # a backend's model
            return "ready"
        return self._peers[self._replica()].state

    def read_chars(self, name: str) -> int | None:
        if name == SELF:
            if model := self._peers[self._replica()].model:
                return min(_CHAT_MODEL_READS_CHARS, model.context_tokens)
            return _CHAT_MODEL_READS_CHARS
        if model := self._peers[name].model:
            return int(model.context_tokens * CHARS_PER_TOKEN)
        return None

    def apply_document(self) -> None:
        """Loads and unloads the deciders whose entries have changed."""
        desired_states = self._peers.desired_states
        for name in self._settings.decider_names:
            policy = self.load_policy(name)
            if policy == self._applied.get(name):
                continue
            self._applied[name] = policy
            if policy == "on_start":
                desired_states.put_nowait(DesiredState(name, "loaded", evictable=False))
            elif policy == "on_demand" and self._peers[name].address:
                desired_states.put_nowait(DesiredState(name, "loaded", evictable=True))
            elif policy == "off":
                desired_states.put_nowait(DesiredState(name, "unloaded"))

    def still_loading(self) -> list[str]:
        """Those that load at start, and have neither loaded nor failed for good."""
        names = [name for name in self._settings.decider_names if self.load_policy(name) == "on_start"]
        peers = [self._peers[name] for name in names]
        return [peer.name for peer in peers if peer.state == "loading" or not peer.starts]

    async def find(self, name: str, questions: Sequence[Question], *, retry: bool) -> DeciderHandle:
        """Loads it if need be. One that failed or was refused is tried again only with `retry`."""
        if name == AUTO:
            return await self._first_suited(questions)
        if not retry and self._peers[name].state in _GIVEN_UP:
            raise self._peers.absence(name)
        return await self._named(name)

    def of_actor(self, actor: str) -> DeciderHandle:
        device = self._devices.of_actor(actor)
        return DeciderHandle(actor, self._peers.address(actor), device, self.read_chars(actor) or 0, truncates=True)

    async def _first_suited(self, questions: Sequence[Question]) -> DeciderHandle:
        switched_on = [name for name in self._settings.decider_models if self.load_policy(name) != "off"]
        suited = [name for name in switched_on if suits(name, questions)]
        if not suited:
            message = "No decider on this server suits the question. Give `choices`, or add `self` to --deciders."
            raise RefusedError(message)
        usable = [name for name in suited if self.state(name) not in _GIVEN_UP]
        # One that is restarting or downloading is not waited for while another can answer.
        for candidate in sorted(usable, key=self._is_starting):
            with contextlib.suppress(RetryLaterError):
                return await self._named(candidate)
        if suited[0] == SELF:
            raise self._peers.absence(self._replica())
        raise self._peers.absence(suited[0])

    def _is_starting(self, name: str) -> bool:
        return self.state(name) == "loading" and self.load_policy(name) == "on_start"

    async def load(self, name: str) -> Address:
        if name not in self._settings.decider_names:
            served = ", ".join([AUTO, *self._settings.decider_models])
            message = f"There is no decider {name[:80]!r}; this server has {served}."
            raise UnprocessableError(message, param="model")
        if self.load_policy(name) == "off":
            message = f"The deciders document has {name} off. Set its `load` to on_demand or on_start."
            raise RefusedError(message)
        return await self._peers.start(name, evictable=self.load_policy(name) == "on_demand")

    async def _named(self, name: str) -> DeciderHandle:
        model = self._settings.model if name == SELF else name
        if remote := backend_model(model):
            return self._on_backend(name, *remote)
        if name == SELF and self._peers["llm"].state == "unloaded":
            raise RefusedError("The served model is unloaded, and only a chat or the owner loads it again.")
        if name == SELF and self._child:
            decider = BackendDecider(await self._child.backend(), MODEL)
            return DeciderHandle(name, decider, self._devices.of_actor("llm"), _CHAT_MODEL_READS_CHARS, truncates=False)
        if name == SELF:
            actor = self._replica()
            address = self._peers.address(actor)
        else:
            actor = name
            address = await self.load(name)
        device = self._devices.of_actor(actor)
        return DeciderHandle(name, address, device, self.read_chars(name) or 0, truncates=name != SELF)

    def _on_backend(self, name: str, backend_id: str, model: str) -> DeciderHandle:
        if backend_id not in self._backends:
            message = f"There is no backend {backend_id!r}; start the server with --backend {backend_id}=URL."
            raise RefusedError(message)
        decider = BackendDecider(self._backends[backend_id], model)
        device = self._devices.of_backend(backend_id)
        return DeciderHandle(name, decider, device, _CHAT_MODEL_READS_CHARS, truncates=False)

    def _replica(self) -> str:
        ready = (name for name in self._settings.reasoner_names if self._peers[name].address)
        return next(ready, "llm")
