"""The Playground page's scenes. Nothing here imports Streamlit."""
