"""The compiled search for shattered sets. Only the worker imports the modules here."""
