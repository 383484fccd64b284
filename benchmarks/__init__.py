"""Benchmarks, run by scripts/bench. They are not part of the tests."""
