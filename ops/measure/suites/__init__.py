"""The suites of `tandem bench` that score answers."""
