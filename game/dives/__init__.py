"""Dive files: their keys, their techniques, and finding and writing them."""
