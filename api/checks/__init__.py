"""What is done to a request and its answer on the way: guards, coaching, and last the owner's rules."""
