"""OpenAI's wire format, at both edges: from clients, and to backends. Nothing else in the server knows it."""
