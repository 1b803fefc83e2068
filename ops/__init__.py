"""The tandem command, start-up and supervision."""
