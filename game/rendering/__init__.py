"""Any Motion as pixels: in a window, or in a still or a film."""
