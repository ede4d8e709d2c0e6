"""A small game engine for simulated bodies and water. It knows nothing of diving."""
