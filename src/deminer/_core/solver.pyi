from typing import Any

class Solver:
    def __init__(self, *args: Any, **kwargs: Any) -> None: ...
