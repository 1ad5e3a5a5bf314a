"""The template language: Jinja that knows Markdown, and that carries on past errors and pending results."""
