from typing import final

@final
class Planes:
    def __new__(cls, height: int, width: int) -> Planes: ...
