"""From a model's files to a loaded model: the quality gate and the memory plan."""
