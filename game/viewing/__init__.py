"""Cameras, overlays, plots and replay for any Motion, in a window, a show or a file.

See docs/motion.md.
"""
