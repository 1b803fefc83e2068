"""The conductor: which guidance goes into which turn."""
