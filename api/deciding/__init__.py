"""Asking deciders: roles, the choice of a model, and the windows in which it may use a device."""
