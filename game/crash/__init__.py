"""Bodies other than a diver's: scenes that are simulated here, and other programs' results."""
