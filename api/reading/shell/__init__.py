"""The one reading of a shell line: which programs it runs, which files it changes, and how it ends."""
