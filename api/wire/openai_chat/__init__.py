"""OpenAI's chat completions, at both edges: from clients, and to backends."""
