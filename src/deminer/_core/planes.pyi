from typing import final

@final
class Planes:
    def __init__(self, height: int, width: int) -> None: ...
