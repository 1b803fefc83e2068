"""A coding agent's prompt and tools, written short for a small model."""
