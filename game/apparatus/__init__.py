"""What a dive is made from and into: places, the springboard and the pool."""
