"""Translation learned from examples, and outside engines behind the same interface."""
