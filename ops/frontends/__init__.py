"""Ways to use a running server from a terminal or an MCP client."""
