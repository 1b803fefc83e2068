"""Serving workers as models: the tool loop, its memory between turns, and the processes that run blocks."""
