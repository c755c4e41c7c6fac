"""readlevel inside other libraries' pipelines. docs/integrations.md is their manual."""
