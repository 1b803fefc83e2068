"""Mends the slips in an answer that have one meaning. The guards ask again about the rest."""
