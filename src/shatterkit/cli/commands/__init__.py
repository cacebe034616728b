"""Each module is one command, and has the click command as ``command``."""
