"""A telephone Wizard-of-Oz station for collecting speech corpora."""
