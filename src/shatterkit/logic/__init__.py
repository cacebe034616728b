"""Formulas: syntax, evaluation, normal forms and solver input."""
