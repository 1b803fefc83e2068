"""The library actor: the skills and their index."""
