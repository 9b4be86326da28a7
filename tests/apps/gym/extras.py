import os
from importlib.util import find_spec

import pytest


def need_sb3():
    """Skip without Stable-Baselines3, unless DEMINER_TEST_EXTRAS says that it has to be there."""
    for module in ("stable_baselines3", "sb3_contrib"):
        if find_spec(module) is None:
            if os.environ.get("DEMINER_TEST_EXTRAS") == "required":
                pytest.fail(f"{module} is not installed, but DEMINER_TEST_EXTRAS is 'required'")
            pytest.skip("needs the sb3 extra", allow_module_level=True)
