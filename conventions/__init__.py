"""The store's conventions, agent skills and rule templates."""
