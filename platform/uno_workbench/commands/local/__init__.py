"""The commands that work on the author's own machine. Each module is one command."""
