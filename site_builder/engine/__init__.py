"""Runs what is missing, records what each result depended on, and stores it."""
