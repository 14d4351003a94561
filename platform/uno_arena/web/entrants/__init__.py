"""The pages on which students form their own teams."""
