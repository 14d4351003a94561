"""The command line for bot authors.

The commands are in `local/` and `remote/`. The modules here are the dispatcher that runs them,
and the arguments and output that they share.
"""
