"""Grids of corpora, encoders, losses and seeds: running them, storing them and reporting them."""
