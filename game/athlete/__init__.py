"""The athlete: joints, surface and mass."""
