"""What `tandem eval` measured, by package text and model."""

import json
import sqlite3
import time

from tandem.actors.messages.store import SaveEval
from tandem.actors.store.schema import durably

# A quick trial with --limit does not replace a whole run.
_SAVE = """
INSERT INTO evals VALUES (?, ?, ?, ?, ?)
ON CONFLICT DO UPDATE SET result = excluded.result, at = excluded.at
WHERE json_extract(excluded.result, '$.n') >= json_extract(result, '$.n')
"""


class EvalTable:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def save(self, save: SaveEval) -> None:
        with durably(self._database):
            row = (save.package, save.text_sha256, save.model, json.dumps(save.result), time.time())
            self._database.execute(_SAVE, row)

    def read(self) -> list[SaveEval]:
        query = "SELECT package, text_sha256, model, result FROM evals ORDER BY at DESC"
        evals = []
        for package, text_sha256, model, result in self._database.execute(query):
            evals.append(SaveEval(package, text_sha256, model, json.loads(result)))
        return evals
