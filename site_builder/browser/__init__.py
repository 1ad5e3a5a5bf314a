"""The Python that a reader's browser runs around the lab. Standard library only."""
