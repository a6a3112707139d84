"""Running a study: its speakers, their consent and scenarios, and its progress."""
