"""A chat, apart from any engine: its request becomes a prompt and a grammar, and a model's text becomes events."""
