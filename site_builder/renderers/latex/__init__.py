"""Numbers and tables as LaTeX that pdflatex compiles."""

HEADER = "% Written by `live-lab sync`, which overwrites any edit."
