"""Line drawings of solids, with hidden lines removed. docs/outline.md has the method."""
