"""Set up .venv with nothing but Python, then write the demo report or run the tests.

python3 bootstrap.py setup
python3 bootstrap.py demo [flags of `clusterreport demo`]
python3 bootstrap.py test [flags of pytest]
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def interpreter() -> str:
    """The Python of .python-version, for which every library has a wheel, or else this one."""
    return shutil.which(f"python{(ROOT / '.python-version').read_text().strip()}") or sys.executable


def install(extras: str) -> None:
    """Install the project, unless this very pyproject.toml has been installed already."""
    stamp, wanted = ENVIRONMENT / f"installed{extras}", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}", flush=True)
    if not PYTHON.exists():
        subprocess.run([interpreter(), "-m", "venv", ENVIRONMENT], cwd=ROOT, check=True)
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT):
        sys.exit(f"The install failed. If {ENVIRONMENT} has a Python before 3.14, delete that folder.")
    stamp.write_bytes(wanted)


def main(command: str = "", *flags: str) -> int | str:
    if sys.version_info < (3, 14):  # noqa: UP036
        return "clusterreport needs Python 3.14 or later."
    if command not in ("setup", "demo", "test"):
        return __doc__
    install("" if command == "demo" else "[dev]")
    if command == "demo":
        return subprocess.call([PYTHON, "-m", "clusterreport", "demo", *flags])
    if command == "test":
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "2", "--dist", "loadfile", *flags], cwd=ROOT)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
