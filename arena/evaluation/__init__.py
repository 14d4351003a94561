"""Playing bots against each other, and reading their decisions back, in the caller's process."""
