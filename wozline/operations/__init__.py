"""Jobs that span the roles: supervision, checks, retraining."""
