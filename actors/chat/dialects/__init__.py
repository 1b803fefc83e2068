"""Each family's markup for tool calls and reasoning: how it is written, read and constrained. No torch."""
