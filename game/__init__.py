"""The sport and the application."""
