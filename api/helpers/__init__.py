"""The small roles after a turn: the test judge, the shadow reader and the memory writer."""
