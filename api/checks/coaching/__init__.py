"""Advice in the prompt, for a model that is measured to gain from this very code."""
