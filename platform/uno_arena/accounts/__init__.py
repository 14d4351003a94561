"""People: accounts, API tokens, one-time links and rate limits."""
