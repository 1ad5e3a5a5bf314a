"""A chart's series, axes and colours."""
