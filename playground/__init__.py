"""The Streamlit front end. It computes no mathematics: that is `core`."""
