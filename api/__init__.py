"""The API actor: routes, the conductor and the window scheduler."""
