"""The process of `tandem serve`: its start-up, its home, and the supervision of the actors."""
