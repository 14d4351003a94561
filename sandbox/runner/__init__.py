"""What runs inside a sandbox, beside the bot. It imports little, as every start pays for it."""
