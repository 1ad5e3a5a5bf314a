"""Live Lab: documentation whose numbers come from code."""

from site_builder.facade import experiment, results, step, workdir

__all__ = ["experiment", "results", "step", "workdir"]
