"""What a sum or a date comes to, read with all that stands around it."""
