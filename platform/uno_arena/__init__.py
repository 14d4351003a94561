"""The site and the command line. Importing this package does not load Django."""

import os

# Read when numpy is first imported. A refit of the ladder must leave the other cores to the bots.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
