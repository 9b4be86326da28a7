"""Linux on ARM64: Debian's own Python, unpacked into a private root and run by qemu."""

import shlex
import shutil
from pathlib import Path

from tools.platforms.target import Target, run

PACKAGES = ("python3", "libpython3-dev", "libstdc++6")


class Arm64(Target):
    name = "arm64"
    debian_packages = ("qemu-user-static", "gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross")
    compiler = "aarch64-linux-gnu-gcc"
    extension_suffix = ".so"
    wheel_tags = ("manylinux2014_aarch64", *(f"manylinux_2_{n}_aarch64" for n in range(17, 37)))
    # Only the core differs by processor, and the whole suite would take qemu most of an hour.
    default_tests = (
        "tests/nouns",
        "tests/solver/counting",
        "tests/solver/guessing",
        "tests/io/replays",
        "tests/apps/capi/test_functions.py",
        "tests/apps/gym/test_options.py",
        "tests/kernel/test_rng.py",
        "tests/kernel/test_simd.py",
        "tests/kernel/test_threads.py",
        "-k",
        "not strong_beats_fast and not test_twins and not written_whole",
    )

    def fetch_python(self) -> None:
        # With lists and a status of its own, apt leaves the machine's architectures alone.
        state = self.folder / "apt"
        for folder in ("lists", "archives"):
            (state / folder / "partial").mkdir(parents=True, exist_ok=True)
        (state / "status").touch()
        settings = {
            "APT::Architecture": "arm64",
            "APT::Architectures": "arm64",
            "Dir::State": state,
            "Dir::State::status": state / "status",
            "Dir::Cache": state,
            "Debug::NoLocking": "true",
        }
        apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
        run(*apt, "update")
        run(*apt, "install", "--download-only", "--no-install-recommends", *PACKAGES)
        for package in sorted(state.glob("archives/*.deb")):
            run("dpkg-deb", "--extract", package, self.root)
        shutil.rmtree(state)

    def prepare(self) -> None:
        super().prepare()
        # The tests start `sys.executable`, so it has to be something that this machine can run.
        root, real = (shlex.quote(str(path)) for path in (self.root, self.root / "usr/bin/python3"))
        launcher = Path(*self.python())
        launcher.write_text(f'#!/bin/sh\nexec qemu-aarch64-static -L {root} -0 "$0" {real} "$@"\n')
        launcher.chmod(0o755)

    def python_version(self) -> str:
        return (self.root / "usr/bin/python3").readlink().name.removeprefix("python")

    def site_packages(self) -> Path:
        return self.root / "usr/lib/python3/dist-packages"

    def compile_flags(self) -> list[str]:
        headers = self.root / "usr/include"
        return [f"-I{headers}/python{self.python_version()}", f"-idirafter{headers}", "-DNDEBUG"]

    def python(self) -> list[str]:
        return [str(self.root / "usr/bin/python")]
