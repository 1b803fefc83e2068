"""Pure functions that mend a model's calls and judge its answer. `registry.py` lists the guards."""
