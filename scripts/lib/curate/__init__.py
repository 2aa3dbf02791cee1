"""Plans, suggestions and the commands that keep memory tidy."""
