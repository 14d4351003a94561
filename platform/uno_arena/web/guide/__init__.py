"""The guide, and the manual as the site serves it."""
