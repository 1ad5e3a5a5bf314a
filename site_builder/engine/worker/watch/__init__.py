"""Observes what a task uses: files, packages, variables and hosts."""
