"""The files of word processors: docx and odt."""
