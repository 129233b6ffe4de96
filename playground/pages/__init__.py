"""One module a page, each reading from top to bottom."""
