"""Install the spaCy pipelines that are missing. Needs the `linguistic` extra.

python scripts/install_pipelines.py
"""

import sys

from readlevel.core.errors import ReadlevelError
from readlevel.text.parsing.installing import install_pipelines, pipeline_languages

if __name__ == "__main__":
    try:
        install_pipelines(pipeline_languages().values(), print)
    except ReadlevelError as error:
        sys.exit(str(error))
