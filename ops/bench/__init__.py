"""Benchmarks, run by tandem bench."""
