"""The decode loop's step, and one request's way through it."""
