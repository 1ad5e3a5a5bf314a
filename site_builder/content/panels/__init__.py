"""The "Try this" panel: controls over an experiment's grid."""
