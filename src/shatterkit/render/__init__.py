"""Answers as text, LaTeX, HTML and figures."""
