"""What an agent should know now, within a budget."""
