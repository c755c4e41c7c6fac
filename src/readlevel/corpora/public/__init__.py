"""A reader for each public corpus, from its files as published to labelled prose."""
