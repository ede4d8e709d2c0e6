"""The world, its stages, and the components through which systems meet."""
