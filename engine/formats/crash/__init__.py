"""The output of crash simulation programs: Calspan and UCIN tables, and ATB's `.sa1`."""
