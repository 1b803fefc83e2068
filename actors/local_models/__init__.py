"""The models that are on this machine. All are only read, where they lie, and finding them takes no torch."""
