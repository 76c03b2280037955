"""The first page and a project's page, which gather what the other features hold."""
