"""The apparatus: the platforms, the springboard and the pool."""
