"""Every message between actors, one module a receiver."""
