"""Charts as Plotly's JSON."""
