"""Asking deciders: roles, the choice of a model, and driver sessions."""
