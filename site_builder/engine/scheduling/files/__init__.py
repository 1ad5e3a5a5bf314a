"""The files that tasks write: whose they are, which version a reader gets, and when a checkpoint is good."""
