"""The five versioned documents that say how the server behaves: shapes, checks and live copies."""
