"""What `tandem eval` and `tandem tune` have measured on the served model."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from tandem.actors.errors import RetryLaterError
from tandem.actors.messages.store import ReadEvals
from tandem.api.peers import Peers
from tandem.api.reading.language import PHRASES
from tandem.packages.note import text_sha256

Verdicts = Mapping[tuple[str, str], str]  # by a package's name and the digest of its text

# Coaching's advice is measured and stored as a package is. Its text is its code, so a verdict ends with a change to it.
_CHECKS = Path(__file__).parents[1] / "checks"
_ADVICE = sorted([*_CHECKS.glob("coaching/*.py"), *_CHECKS.glob("jobs/*.py"), PHRASES])
COACHING = ("tandem-coaching", text_sha256("".join(file.read_text(encoding="utf-8") for file in _ADVICE)))

# By model: what was measured for this release; packages only on requests without tools.
SHIPPED_VERDICTS: Mapping[str | None, Verdicts] = {
    "HuggingFaceTB/SmolLM3-3B": {
        ("tandem-coaching", "4e9ad4dd20dbdefe7130f58d40614a03a47b68c4b5da254586e31267919ea080"): "helps",
        ("time-zones", "f867321be101706af5bb4b024b1bd393923d17b3553903bff807de121f737f7c"): "helps",
        ("unicode-text", "d592158355a51874517962cb52e65c5605ac37871bd5aaaa8ca4389ab473e5d8"): "helps",
    }
}


class Evidence:
    def __init__(self, peers: Peers, model: str | None) -> None:
        self._peers = peers
        self._model = model
        self._verdicts: Verdicts | None = None

    async def verdicts(self, *, has_tools: bool = False) -> Verdicts:
        if self._verdicts is None:
            await self.refresh()
        shipped = SHIPPED_VERDICTS.get(self._model, {})
        verdicts = {key: verdict for key, verdict in shipped.items() if key == COACHING or not has_tools}
        for key, own in (self._verdicts or {}).items():
            # A home's measurement wins. But coaching's short one may fail to show what a long one has shown.
            if key != COACHING or own != "not shown" or key not in verdicts:
                verdicts[key] = own
        return verdicts

    async def refresh(self) -> None:
        with contextlib.suppress(RetryLaterError):
            own = (found for found in await self._peers.ask("store", ReadEvals()) if found.model == self._model)
            self._verdicts = {(found.package, found.text_sha256): found.result["verdict"] for found in own}
