"""The process that runs tasks: it imports the snapshot afresh for each, and watches what it touches."""
