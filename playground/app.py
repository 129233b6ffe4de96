"""Start here: streamlit run playground/app.py"""

import sys
from pathlib import Path

import streamlit as st

# `streamlit run` puts only this file's folder on the import path.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from playground import shell
from playground.host import server

app = st.App(
    shell.main,
    routes=server.routes(),
    middleware=server.middleware(),
    lifespan=server.lifespan(shell.warm_up),
    on_script_error=shell.apologise,
)
