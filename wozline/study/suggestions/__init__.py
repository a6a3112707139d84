"""Which prompts a wizard is likely to want next."""
