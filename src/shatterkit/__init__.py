"""How falsifiable is a hypothesis? Exact VC dimension, NIP, growth and surprise, with evidence.

>>> import shatterkit as sk
>>> H = sk.hypothesis("phi(x; a, b) := a < x < b", over="(Q,<)")
>>> sk.vc_dimension(H).value
2
"""

import lazy_loader

# The public names are listed in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = "0.1.0"
