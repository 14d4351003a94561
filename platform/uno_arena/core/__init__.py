"""What every app needs and none owns: errors, storable text, leases and limits."""
