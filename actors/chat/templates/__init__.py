"""Chat templates: what each can do, and a chat's messages as it takes them."""
