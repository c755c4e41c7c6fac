"""Ensembles of models of any kind."""
