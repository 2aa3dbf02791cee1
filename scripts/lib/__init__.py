"""What the command scripts share, one subpackage per concern."""
