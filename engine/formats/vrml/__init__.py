"""Interactive VRML97 and X3D export from one graph of nodes, after Jensen's Chart2VRML."""
