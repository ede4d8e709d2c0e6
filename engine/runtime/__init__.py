"""Runtime support: errors, files, processes and compiled kernels."""
