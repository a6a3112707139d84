"""The pronunciation lexicon: what the rules propose, and what a phonetician has reviewed."""
