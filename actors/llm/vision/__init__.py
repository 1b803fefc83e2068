"""Images in a prompt."""
