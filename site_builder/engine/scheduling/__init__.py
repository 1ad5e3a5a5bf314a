"""Decides what has to run, and runs it: trials, the steps that they call, and the files that they need."""
