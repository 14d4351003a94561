"""The staff's pages of leads on cheating."""
