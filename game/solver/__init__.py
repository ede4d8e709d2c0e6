"""The solver: finds a technique for any dive number, with the window's controller and physics."""
