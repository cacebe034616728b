"""Classes of 0/1 functions as immutable data, and operations on them."""
