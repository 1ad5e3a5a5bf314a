"""Turns a page's template into Markdown, with its content in place."""
