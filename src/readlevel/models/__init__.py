"""Loading, predicting with and saving models."""
