"""Where each part of a chart goes, in pixels. The picture and Plotly both follow it, so they match."""
