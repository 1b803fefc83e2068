"""The playtest kit. It imports nothing else of the project, and is served as one file: see bundle.py."""
