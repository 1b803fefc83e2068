"""Checks for every model. Each objects on evidence only, and none imports another."""
