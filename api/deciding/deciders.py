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
from tandem.packages.package import CHARS_PER_TOKEN

AUTO = "auto"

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
    ) -> None:
        self._settings, self._peers, self._devices = settings, peers, devices
        self._documents, self._backends = documents, backends
        self._applied: dict[str, str] = {}

    def load_policy(self, name: str) -> str:
        return self._documents.current.deciders.load_policy(name)

    def state(self, name: str) -> str:
        if name != SELF:
            return self._peers[name].state
        return self._peers[self._replica()].state if self._settings.reasoner_names else "ready"

    def read_chars(self, name: str) -> int | None:
        if name == SELF:
            model = self._peers[self._replica()].model
            return min(_CHAT_MODEL_READS_CHARS, model.context_tokens) if model else _CHAT_MODEL_READS_CHARS
        model = self._peers[name].model
        return int(model.context_tokens * CHARS_PER_TOKEN) if model else None

    def apply_document(self) -> None:
        """Loads and unloads the deciders whose entries have changed."""
        for name in self._settings.decider_names:
            policy, before = self.load_policy(name), self._applied.get(name)
            self._applied[name] = policy
            if policy == "on_start" != before:
                self._peers.desired_states.put_nowait(DesiredState(name, "loaded", evictable=False))
            elif policy == "on_demand" != before and self._peers[name].address:
                self._peers.desired_states.put_nowait(DesiredState(name, "loaded", evictable=True))
            elif policy == "off" != before:
                self._peers.desired_states.put_nowait(DesiredState(name, "unloaded"))

    def still_loading(self) -> list[str]:
        """Those that load at start, and have neither loaded nor failed for good."""
        at_start = (self._peers[name] for name in self._settings.decider_names if self.load_policy(name) == "on_start")
        return [peer.name for peer in at_start if peer.state == "loading" or not peer.starts]

    async def find(self, name: str, questions: Sequence[Question], *, retry: bool) -> DeciderHandle:
        """Loads it if need be. One that failed or was refused is tried again only with `retry`: a caller named it."""
        if name != AUTO:
            if not retry and self._peers[name].state in ("failed", "refused"):
                raise self._peers.absence(name)
            return await self._named(name)
        suited = [n for n in self._settings.decider_models if suits(n, questions) and self.load_policy(n) != "off"]
        usable = [n for n in suited if self.state(n) not in ("failed", "refused")]
        # One that is restarting or downloading is not waited for while another can answer.
        for candidate in sorted(usable, key=lambda n: self.state(n) == "loading" and self.load_policy(n) == "on_start"):
            with contextlib.suppress(RetryLaterError):
                return await self._named(candidate)
        if suited:
            raise self._peers.absence(suited[0] if suited[0] != SELF else self._replica())
        raise RefusedError("No decider on this server suits the question. Give `choices`, or add `self` to --deciders.")

    async def load(self, name: str) -> Address:
        if name not in self._settings.decider_names:
            served = ", ".join([AUTO, *self._settings.decider_models])
            raise UnprocessableError(f"There is no decider {name[:80]!r}; this server has {served}.", param="model")
        if self.load_policy(name) == "off":
            raise RefusedError(f"The deciders document has {name} off. Set its `load` to on_demand or on_start.")
        return await self._peers.start(name, evictable=self.load_policy(name) == "on_demand")

    async def _named(self, name: str) -> DeciderHandle:
        if remote := backend_model(self._settings.model if name == SELF else name):
            backend_id, model = remote
            if backend_id not in self._backends:
                raise RefusedError(
                    f"There is no backend {backend_id!r}; start the server with --backend {backend_id}=URL."
                )
            decider = BackendDecider(self._backends[backend_id], model)
            return DeciderHandle(name, decider, self._devices.of_backend(backend_id), _CHAT_MODEL_READS_CHARS, False)
        actor = self._replica() if name == SELF else name
        address = self._peers.address(actor) if name == SELF else await self.load(name)
        return DeciderHandle(name, address, self._devices.of_actor(actor), self.read_chars(name) or 0, name != SELF)

    def _replica(self) -> str:
        return next((name for name in self._settings.reasoner_names if self._peers[name].address), "llm")
