"""A Gymnasium environment in which a policy takes the place of the built-in controller."""
