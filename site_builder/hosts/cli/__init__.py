"""The `live-lab` command."""
