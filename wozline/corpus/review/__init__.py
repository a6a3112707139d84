"""The transcription desk: its queue, and what a transcriber does to a turn."""
