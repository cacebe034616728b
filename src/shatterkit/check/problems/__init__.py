"""Solver problems built from a formula. Engines search with them; checkers rebuild them."""
