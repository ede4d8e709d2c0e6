"""One dive as a world, and what is measured, reported and recorded of it."""
