"""The parts behind `table` and `figure`: rows in, a sheet or a Plotly spec out."""
