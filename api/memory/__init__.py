"""What a model keeps for later: memories, and proposed changes to packages."""
