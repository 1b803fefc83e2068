"""Which device a model computes on, and so whose scheduler it must ask."""

from tandem.actors.actor import Address
from tandem.actors.messages.api import CHAT_KINDS, Peer
from tandem.actors.settings import Settings, backend_model, is_loopback
from tandem.api.activity import Activity
from tandem.api.devices.device import Device
from tandem.api.metrics import Metrics
from tandem.api.peers import Peers


class Devices:
    def __init__(self, settings: Settings, peers: Peers, metrics: Metrics, activity: Activity) -> None:
        self._settings = settings
        self._peers = peers
        self._metrics = metrics
        self._activity = activity
        self._devices: dict[str, Device] = {}

    def of_actor(self, name: str) -> Device:
        return self._device(self._key(self._peers[name]))

    def of_backend(self, backend_id: str) -> Device:
        return self._device(f"backend:{backend_id}")

    def _key(self, peer: Peer) -> str:
        """A backend on this machine may be using any of its devices, so they count as one."""
        if remote := backend_model(self._settings.model):
            backend_id, _ = remote
            is_local = is_loopback(self._settings.backend[backend_id].host or "")
            if is_local and peer.node == self._peers["api"].node:
                return f"backend:{backend_id}"
        device = peer.model.device if peer.model else ""
        return f"{peer.node}/{device}"

    def _device(self, key: str) -> Device:
        if key not in self._devices:
            self._devices[key] = Device(lambda: self._engines(key), self._metrics, self._activity)
        return self._devices[key]

    def _engines(self, key: str) -> list[Address]:
        """On CUDA a decider has a stream of its own, and the engine need not stand still."""
        if key.endswith("/cuda"):
            return []
        reasoners = (peer for peer in self._peers.all.values() if peer.kind in CHAT_KINDS)
        return [peer.address for peer in reasoners if peer.address and self._key(peer) == key]
