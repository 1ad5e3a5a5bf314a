"""Cuts modules into pieces with digests, and finds the pieces that a task can have used."""
