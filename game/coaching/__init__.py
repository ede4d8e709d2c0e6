"""Studies of the springboard. Each gives a Table, which is printed, saved or plotted."""
