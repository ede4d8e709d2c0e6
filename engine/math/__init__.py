"""Small shared arithmetic. Look here before writing more."""
