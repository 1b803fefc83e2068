"""Workers defined by folders: reading the tree, the registry of code that may run, and hiring."""
