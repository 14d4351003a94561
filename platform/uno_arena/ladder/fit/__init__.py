"""Ratings worked out from many results at once. All of it is pure: no database and no clock."""
