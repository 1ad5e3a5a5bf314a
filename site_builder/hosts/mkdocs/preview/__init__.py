"""What `mkdocs serve` gains: it follows edits and results at a cost that fits them, and never gets stuck."""
