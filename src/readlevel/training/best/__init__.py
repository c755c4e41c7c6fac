"""Training the best models, which join the fast model to a frozen public encoder."""
