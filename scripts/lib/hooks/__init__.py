"""What happens on each event of an agent host."""
