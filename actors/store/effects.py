"""What a decider has said of each tool's effect, by a digest of the tool's description."""

import json
import sqlite3
from collections.abc import Mapping, Sequence

MAX_TOOLS = 16_384  # the latest are kept


class EffectTable:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def save(self, effects: Mapping[str, Mapping[str, float]]) -> None:
        with self._database:
            rows = ((digest, json.dumps(probabilities)) for digest, probabilities in effects.items())
            self._database.executemany("REPLACE INTO effects VALUES (?, ?)", rows)
            self._database.execute(
                "DELETE FROM effects WHERE rowid <= (SELECT max(rowid) FROM effects) - ?", [MAX_TOOLS]
            )

    def read(self, digests: Sequence[str]) -> dict[str, dict[str, float]]:
        query = "SELECT digest, probabilities FROM effects WHERE digest IN (SELECT value FROM json_each(?))"
        return {digest: json.loads(text) for digest, text in self._database.execute(query, [json.dumps(digests)])}
