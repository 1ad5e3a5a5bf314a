"""One module of experiments for each page of the site."""
