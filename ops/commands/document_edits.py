"""A command's changes to the server's documents, saved together or not at all."""

import contextlib
import copy
from collections.abc import Iterator

from tandem.actors.chat.request import Json
from tandem.ops.client import Client

_DOCUMENTS = "/v1/conductor/documents"


@contextlib.contextmanager
def editing(client: Client, note: str, *names: str) -> Iterator[dict[str, Json]]:
    """By name. They are checked in this order, so what is referred to comes first when it is added, else last."""
    live = {name: client.call("GET", f"{_DOCUMENTS}/{name}") for name in names}
    edited = {name: copy.deepcopy(read["document"]) for name, read in live.items()}
    yield edited
    saves = {
        name: {"document": document, "base_version": live[name]["version"], "note": note}
        for name, document in edited.items()
        if document != live[name]["document"]
    }
    if saves:
        client.call("PUT", _DOCUMENTS, {"documents": saves})
