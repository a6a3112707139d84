"""The console role: the wizards' pages, and the hub that every client connects to."""
