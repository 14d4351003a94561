"""The pages that ask for reviews and show them."""
