"""What any program needs as it runs: errors, files, processes and compiled kernels."""
