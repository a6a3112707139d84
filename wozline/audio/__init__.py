"""Telephone audio: G.711, files, speech detection and keypad tones."""
