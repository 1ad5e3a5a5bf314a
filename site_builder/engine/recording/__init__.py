"""Results that are kept in git, and results that are carried over an edit."""
