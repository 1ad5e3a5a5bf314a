"""The functions that a page can call. Each checks its arguments and returns content."""
