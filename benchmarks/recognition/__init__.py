"""Recognition beside faster-whisper: cost, word error, latency and calls at once."""
