"""The host's side of a match: it starts the sandboxes, talks to them and times them."""
