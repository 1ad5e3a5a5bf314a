"""`live-lab sync`: writes what has an id in the site into Markdown files and folders for LaTeX."""
