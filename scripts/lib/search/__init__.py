"""Ranking, and comparing a note with its neighbours."""
