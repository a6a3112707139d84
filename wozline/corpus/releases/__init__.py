"""Frozen, checksummed exports, their data card, and the register of what went out."""
