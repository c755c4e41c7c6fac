"""A user's own labelled data: tables, folders and the labels in them."""
