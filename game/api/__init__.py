"""The functions that `import divesim` gives, on which the command line is built."""
