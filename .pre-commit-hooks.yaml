- id: readlevel
  name: readlevel
  description: Fail when documentation is clearly above a reading level.
  entry: readlevel check --model en-open
  language: python
  files: '(?i)\.(md|markdown|mdown|mkd|mdx|rst|rest|html?|xhtml|txt|text)$'
  # The gate never passes on nothing, so a commit of only excluded files must not be all it sees.
  pass_filenames: false
