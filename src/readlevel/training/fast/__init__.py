"""Training the fast model, on a user's data or on the public corpora."""
