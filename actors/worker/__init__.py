"""Worker actors: where a hired worker's blocks run."""
