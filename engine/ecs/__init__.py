"""The entity world, its stages, and the components that systems share."""
