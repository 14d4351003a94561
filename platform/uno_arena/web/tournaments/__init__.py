"""The pages for planning a tournament, following it and presenting it."""
