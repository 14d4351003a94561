"""The pages for a league's ladder, and for the staff's rulings on it."""
