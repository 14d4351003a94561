"""The pages for uploading a bot, and for each bot and version."""
