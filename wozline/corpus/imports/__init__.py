"""Bringing in recordings and texts that were made elsewhere."""
