"""The Playground page's own plots. Nothing here imports Streamlit."""
