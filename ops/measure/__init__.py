"""Measuring what a model gets right: tasks, evals, tuning and replays. `ops/bench` has speed and cost."""
