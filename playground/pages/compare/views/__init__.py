"""The Compare page's scenes. Nothing here imports Streamlit."""
