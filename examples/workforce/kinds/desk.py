"""The support desk's kind of worker. It installs the invoices, which its packages' blocks read."""

import os
import sqlite3
from pathlib import Path

from tandem.packages import Kind

SAMPLES = [
    ("INV-1001", "Desk lamp", 120.0),
    ("INV-1002", "Keyboard", 89.0),
    ("INV-1003", "Cable set", 25.0),
    ("INV-1004", "Floor lamp", 640.0),
    ("INV-1005", "Notebook", 12.0),
]


def open_invoices() -> sqlite3.Connection:
    path = os.environ.get("INVOICES_DB") or Path(__file__).parent.parent / "invoices.db"
    # Blocks run on threads. Each statement commits by itself, so they can share the connection.
    database = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
    database.execute("CREATE TABLE IF NOT EXISTS invoices (id TEXT PRIMARY KEY, item TEXT, total REAL, refunded REAL)")
    database.executemany("INSERT OR IGNORE INTO invoices VALUES (?, ?, ?, 0)", SAMPLES)
    return database


kind = Kind(stores={"invoices": open_invoices})
