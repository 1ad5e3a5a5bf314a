"""The data and the networks of the page "On photographs"."""
