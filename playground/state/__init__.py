"""What a visitor has made, and the results computed from it. Nothing here imports Streamlit."""
