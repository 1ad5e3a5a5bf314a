"""Runs the cells of a notebook in the task's own process, where all that they use is seen."""
