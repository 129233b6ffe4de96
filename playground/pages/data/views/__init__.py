"""The Your data page's scenes. Nothing here imports Streamlit."""
