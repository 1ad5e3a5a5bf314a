"""Notebooks as pages: run by our engine, and turned into HTML by mkdocs-jupyter."""
