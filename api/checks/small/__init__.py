"""Checks for any small model. None puts advice into its prompt, or urges it on."""
