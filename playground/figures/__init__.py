"""From results to plots. Nothing here imports Streamlit."""
