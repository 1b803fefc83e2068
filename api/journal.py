"""Writes journal rows without waiting for the store."""

import hashlib
import json
import time
from typing import Any

from tandem.actors.messages.store import AppendJournal
from tandem.api.peers import Peers


def digest(text: str) -> str:
    """What a row keeps of a user's text, beside its length."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def arguments_digest(arguments: str) -> str:
    """Equal for equal calls, however their JSON is spelt."""
    try:
        return digest(json.dumps(json.loads(arguments, parse_int=float), sort_keys=True))
    except (ValueError, RecursionError):
        return digest(arguments)


class Journal:
    def __init__(self, peers: Peers) -> None:
        self._peers = peers

    def write(self, kind: str, **fields: Any) -> None:
        self._peers.tell("store", AppendJournal(time.time(), kind, fields))
