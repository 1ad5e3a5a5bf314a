"""Results as plain data: their rows, statistics and types of values. Nothing here runs the lab."""
