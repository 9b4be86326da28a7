from typing import final

@final
class Mender: ...
