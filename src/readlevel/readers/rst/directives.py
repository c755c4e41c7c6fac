"""Which part of a directive is prose. No directive is ever run, so none can open a file or URL."""

import re

_NOT_PROSE = re.compile(
    r".*(?:code|include|diagram|plot|graph(?<!epigraph)|graphviz|python|jupyter|console).*"
    r"|autosummary|bibliography|command-output|contents|default-role|digraph|doctest|highlight"
    r"|image|index|literal-?block|math|mermaid|meta|parsed-literal|productionlist|program-output"
    r"|prompt|raw|role|tabularcolumns|test(?:cleanup|output|setup)|tikz|toctree|uml"
)
# Their first line is a title, or already the text. In others it is a name or a signature.
_PROSE_FROM_THE_START = re.compile(
    r"admonition|attention|caution|centered|danger|dropdown|epigraph|error|highlights|hint"
    r"|important|impl-detail|note|pull-quote|rubric|seealso|sidebar|tab|tab-item|tip|todo|topic"
    r"|warning|(?:csv-|list-|flat-|grid-item-)?(?:table|card)"
)
_VERSIONS_FIRST = re.compile(r"version-?(?:added|changed|removed|deprecated)|deprecated.*")
_VERSIONS = re.compile(r"\s*\S*\s*(?:\d+\.\d\S*\s*)?")
_OPTION = re.compile(r"\s*:[\w -]+:(?:\s|$)")


def keep_prose(name: str, lines: list[str]) -> list[str]:
    """A directive's lines from after its `::`, with those that are not prose made blank."""
    if _NOT_PROSE.fullmatch(name) or not lines:
        return [""] * len(lines)
    head_end = next((at for at in range(1, len(lines)) if not lines[at]), len(lines))
    options = next((at for at in range(head_end) if _OPTION.match(lines[at])), head_end)
    head = lines[:options]
    if head and _VERSIONS_FIRST.fullmatch(name):
        head[0] = _VERSIONS.sub("", head[0], count=1)
    elif head and head[0] and not _PROSE_FROM_THE_START.fullmatch(name):
        head = []
    return [*head, *[""] * (head_end - len(head)), *lines[head_end:]]
