"""How small can a model for one class be? The experiments behind this site."""
