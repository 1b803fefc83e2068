"""The kinds of world in which a model's calls run, each in one file. `base.py` is the interface."""
