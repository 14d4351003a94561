"""A panel of bots that try to profit from penalties and forced draws."""
