"""What every app needs and none owns: errors, storable text, locks and limits."""
