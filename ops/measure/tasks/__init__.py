"""Everyday agent tasks, each checked by a program."""
