"""The pages for a class's people, marks and exports."""
