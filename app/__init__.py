"""The web platform and the `intan` command. One folder per feature; see docs/architecture.md."""
