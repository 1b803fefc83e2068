"""The owner's rules: which calls they are about, and what they say of an answer."""
