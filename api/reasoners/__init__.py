"""The two things that can write an answer: Tandem's own LLM actors, and an OpenAI-compatible backend."""
