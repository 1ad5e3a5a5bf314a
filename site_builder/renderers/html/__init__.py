"""Content as HTML, from the files in templates/."""
