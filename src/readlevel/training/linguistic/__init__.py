"""Training a linear model on the linguistic features."""
