"""The commands that talk to a site. Each module but `session` is one command."""
