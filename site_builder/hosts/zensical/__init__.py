"""The Markdown extension through which Zensical builds a site."""
