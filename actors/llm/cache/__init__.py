"""The states of finished sequences, in memory and on disk."""
