"""The five versioned documents that say how the server behaves: their shapes, their checks and their live copies."""
