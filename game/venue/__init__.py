"""The scenery of pools, a field and plain ground. It is only drawn: physics has its own shapes."""
