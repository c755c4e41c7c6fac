"""Reports as one self-contained, printable page."""

from readlevel.render.html.page import STYLE_SOURCE, render_html
from readlevel.render.html.target import Target

__all__ = ["STYLE_SOURCE", "Target", "render_html"]
