"""Signatures, and what is known of each theory."""
