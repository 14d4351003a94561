"""What the rules announce, and the journal, clues and notes that are made from it."""
