"""The pages for a league's matches, and for each one's result."""
