"""The stages of a chat, from its arrival to the reasoner. `stages.py` lists them."""
