"""Renders Markdown templates with numbers, tables, figures, listings, claims and panels."""
