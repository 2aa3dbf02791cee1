"""Creating and changing records."""
