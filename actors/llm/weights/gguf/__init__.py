"""GGUF as a weight format: its tensors, and the configuration and tokenizer that its metadata describes."""
