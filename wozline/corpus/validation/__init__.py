"""Validation: a seeded sample, what judges found in it, and how far two transcribers agree."""
