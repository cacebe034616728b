"""Answers as text, LaTeX, HTML and figures."""

import lazy_loader

# sk.plot is a module of this package, imported on first use.
__getattr__, _, _ = lazy_loader.attach(__name__, ["plot"])
