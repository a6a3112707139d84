"""Watching the whole station from the console, which every client reports to."""
