"""Motion capture: from a file's own skeleton to a diver's body."""
