"""What the station says: the catalogue of prompts and their audio."""
