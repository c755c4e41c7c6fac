"""`python -m readlevel`."""

import sys

from readlevel.cli import main

if __name__ == "__main__":
    sys.exit(main())
