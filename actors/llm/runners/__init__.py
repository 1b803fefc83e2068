"""What computes a step. `base.py` is the interface; `native`, `batched` and `generic` implement it."""
