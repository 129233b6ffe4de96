"""The `linear-playground` command. It takes the flags of `streamlit run`."""

import runpy
import sys
from pathlib import Path


def main() -> None:
    sys.argv[1:1] = ["run", str(Path(__file__).with_name("app.py"))]
    runpy.run_module("streamlit", run_name="__main__")
