"""Sound, text rendering and video files."""
