"""The peer for the browser benchmark: the same four fits, as an ordinary Streamlit app would show them.

Four `st.plotly_chart` panels with the finished boundary only, and an invisible grid to take clicks.
"""

from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

import core
from core.experiment import Experiment
from core.experiment.prepared import prepare_data

prepared = prepare_data(Experiment())
axis = np.linspace(-4, 4, 60)
grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
added = st.session_state.setdefault("added", [])
X = np.vstack([prepared.dataset.X[~prepared.dataset.is_test], *added])
y = np.append(prepared.train.y, np.zeros(len(added), dtype=int))


def add_point(key: str) -> None:
    added.extend([point["x"], point["y"]] for point in st.session_state[key].selection.points[:1])


st.set_page_config(layout="wide")
for column, prior in zip(st.columns(4), ("flat", "laplace", "gaussian", "elastic_net"), strict=True):
    run = core.fit(
        prepared.features.expand(X), y, prior=prior, optimizer="adam", batch_size=16, standardize=True
    )
    probability = run.predict_proba(prepared.features.expand(grid))[:, 1].reshape(len(axis), -1)
    figure = go.Figure(
        [
            go.Contour(x=axis, y=axis, z=probability, showscale=False, hoverinfo="skip"),
            go.Scatter(x=X[:, 0], y=X[:, 1], mode="markers", marker_color=y, hoverinfo="skip"),
            go.Scatter(x=grid[::2, 0], y=grid[::2, 1], mode="markers", opacity=0, hoverinfo="none"),
        ],
        {
            "showlegend": False,
            "height": 300,
            "margin": {"l": 20, "r": 0, "t": 0, "b": 20},
            "meta": len(added),
        },
    )
    column.plotly_chart(figure, key=prior, on_select=partial(add_point, prior), selection_mode="points")
