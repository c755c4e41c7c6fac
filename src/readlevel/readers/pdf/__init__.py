"""PDF files. They hold letters at places on pages, so paragraphs have to be found again.

A process of its own runs `worker`, which takes `words` from PDFium and puts them into `lines`.
`reading` then drops the `furniture`, sorts the `columns` and joins the lines into `paragraphs`.
"""
