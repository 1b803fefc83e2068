"""The guards, each a pure function of the ledger and an answer. None imports another."""
