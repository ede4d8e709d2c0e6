"""An interactive world, after Jensen's Chart2VRML: one graph of nodes, written as VRML97 or X3D."""
