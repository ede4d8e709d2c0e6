"""Small shared maths functions. Look here before writing a new one."""
