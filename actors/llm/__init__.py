"""The LLM actor: weights, caches and the decode loop."""
