"""The organiser's pages, and the tournaments that everyone can watch."""
