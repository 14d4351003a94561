"""Leads on cheating, for a league's staff: copied bots and thrown games."""
