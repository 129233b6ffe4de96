"""The app, with one more address that says how many of the tests' tables are in memory."""

import gc

import pandas as pd
import streamlit as st
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from playground import shell
from playground.host import server


async def count(request):
    tables = [one for one in gc.get_objects() if type(one) is pd.DataFrame and "secret" in one.columns]
    return PlainTextResponse(str(len(tables)))


app = st.App(
    shell.main, routes=[Route("/tables", count), *server.routes()], lifespan=server.lifespan(shell.warm_up)
)
