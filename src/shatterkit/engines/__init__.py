"""The algorithms. Each subpackage lists its own in ENGINES."""
