"""Accounts: signing up and in, API tokens and one-time links."""
