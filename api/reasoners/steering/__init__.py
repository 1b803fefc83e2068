"""Steering a backend that takes a raw prompt: Tandem writes the prompt, holds the grammar and reads the answer."""
