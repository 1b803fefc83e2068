"""HTTP plumbing that every route shares: access rules, bodies, errors and disconnects."""
