"""One model of the corpus, and a thin writer for each format."""
