"""Packages: texts that tell a model how a kind of work is done well."""
