"""Gives each task a process of its own that starts as a fresh one would."""
