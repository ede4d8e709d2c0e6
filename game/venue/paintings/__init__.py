"""The venue's textures, painted at start-up to follow the pool file. All are tuned by eye."""
