"""Typed settings, and the hotel starter study."""
