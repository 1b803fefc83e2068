"""`tandem launch`: a coding agent, pointed at the server."""
