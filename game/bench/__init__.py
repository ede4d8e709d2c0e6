"""Benchmarks. Each is a cost, measured beside a baseline in the same run."""
