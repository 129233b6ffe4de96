"""Plots that several pages use. Nothing here imports Streamlit."""
