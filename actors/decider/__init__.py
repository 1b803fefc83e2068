"""Decider actors: small models that answer typed questions."""
