"""How far the collection has come, and how well it goes. All of it is read from the calls' tallies."""
