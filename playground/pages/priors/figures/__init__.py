"""The Priors page's own plots. Nothing here imports Streamlit."""
