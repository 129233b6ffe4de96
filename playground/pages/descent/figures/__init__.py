"""The Descent page's own plots. Nothing here imports Streamlit."""
