"""What `tandem eval` and `tandem tune` have measured on the served model."""

import contextlib
from collections.abc import Mapping

from tandem.actors.errors import RetryLaterError
from tandem.actors.messages.store import ReadEvals
from tandem.api.peers import Peers

Verdicts = Mapping[tuple[str, str], str]  # by a package's name and the digest of its text


class Evidence:
    def __init__(self, peers: Peers, model: str | None) -> None:
        self._peers = peers
        self._model = model
        self._verdicts: Verdicts | None = None

    async def verdicts(self) -> Verdicts:
        if self._verdicts is None:
            await self.refresh()
        return self._verdicts or {}

    async def refresh(self) -> None:
        with contextlib.suppress(RetryLaterError):
            own = (found for found in await self._peers.ask("store", ReadEvals()) if found.model == self._model)
            self._verdicts = {(found.package, found.text_sha256): found.result["verdict"] for found in own}
