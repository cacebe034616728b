"""Run the command line as ``python -m shatterkit``."""

from shatterkit.cli.main import main

if __name__ == "__main__":
    main()
