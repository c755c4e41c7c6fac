"""Views for people at a terminal. Nothing here relies on colour alone."""
