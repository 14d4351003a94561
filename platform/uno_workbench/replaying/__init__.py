"""Shows a logged game, and asks a bot its decisions again, for `uno-arena replay`."""
