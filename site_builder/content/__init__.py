"""What a page shows, in no format: digits, labels, ticks and colours are decided here."""
