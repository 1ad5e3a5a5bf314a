"""A panel as an element of a page, and the files that a live one adds to the site."""
