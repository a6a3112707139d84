"""Call types and concepts: learned from labelled sentences, and ported between languages."""
