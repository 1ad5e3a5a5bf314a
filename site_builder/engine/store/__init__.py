"""Results and steps' values on disk."""
