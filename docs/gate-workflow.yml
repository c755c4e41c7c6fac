# Save as .github/workflows/readability.yml. The repository variable READLEVEL_SOURCE names a
# readlevel repository and commit, as in git+https://example.org/readlevel.git@COMMIT.
name: Readability

on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # --base needs the history
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "$READLEVEL_SOURCE"
        env:
          READLEVEL_SOURCE: ${{ vars.READLEVEL_SOURCE }}
      - run: readlevel check docs --max B2 --model en-open --base "origin/$GITHUB_BASE_REF" --format github
