"""The "Try this" panel: controls over an experiment's stored grid, and runs in the reader's browser."""

from site_builder.pages.panels.panel import panel

__all__ = ["panel"]
