"""`deminer serve`: the pages, and the JSON API. It needs the `web` extra."""
