"""What a chat shows: what its tools do, what its calls have done, and what its user has said."""
