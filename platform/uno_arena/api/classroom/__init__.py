"""The routes for a class: its people, its marks and its exports."""
