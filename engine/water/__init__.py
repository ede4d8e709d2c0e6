"""A basin of water, its spray and bubbles, and its forces on bodies. See docs/water.md."""
