"""Watching through the kernel."""
