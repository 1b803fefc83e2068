"""From logits to the next token, under a grammar and the limits."""
