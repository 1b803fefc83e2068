"""The actors, the messages between them, and the settings."""
