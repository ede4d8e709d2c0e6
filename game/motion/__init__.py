"""What a Motion's notes mean here: its setting, its performers' bodies and its origin."""
