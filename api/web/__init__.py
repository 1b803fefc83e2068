"""HTTP plumbing that every route shares: access rules, bodies, errors, disconnects and the chat handler."""
