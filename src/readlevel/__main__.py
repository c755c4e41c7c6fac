"""`python -m readlevel`."""

import sys

from readlevel.cli import main

sys.exit(main())
