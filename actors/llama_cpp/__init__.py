"""The LLM actor in its other form, which runs the user's `llama-server` as its child."""
