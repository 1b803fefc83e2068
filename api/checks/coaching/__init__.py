"""Help for a model that is small, or measured to gain from it. No other model gets any."""
