"""The pages for playing by hand, and for trying a bot before it is entered."""
