"""The games for a terminal. Only `screen` and its widgets need Textual."""
