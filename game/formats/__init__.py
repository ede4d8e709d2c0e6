"""Recordings, and any Motion as a file for another program. See docs/formats.md."""
