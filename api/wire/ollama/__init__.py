"""Ollama's `chat` and `generate` as wire formats."""
