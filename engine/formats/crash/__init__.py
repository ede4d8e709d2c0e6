"""Readers and writers for crash simulation output: Calspan and UCIN tables, and ATB's `.sa1`."""
