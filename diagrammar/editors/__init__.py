"""Support for editors: highlighting, the language server and the live preview."""
