"""Charts: several performers on paths, playing clips. docs/charts.md has the method."""
