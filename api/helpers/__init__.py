"""The small roles around a turn: the test judge, the shadow reader, the memory writer and the narrator."""
