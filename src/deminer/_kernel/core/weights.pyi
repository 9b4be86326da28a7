from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

class Weights:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None: ...
