"""One adapter for each client: all that is known of how it writes. `registry.py` lists them."""
