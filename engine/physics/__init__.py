"""Articulated figures and beams, stepped by MuJoCo."""
