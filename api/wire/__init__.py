"""Wire formats: what clients send and read, and what backends do. Nothing else in the server knows one."""
