"""The dialog that understands: it takes a request, completes it, confirms it and answers it."""
