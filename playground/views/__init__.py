"""From an experiment to a whole scene. Pages and lessons share these; none imports Streamlit."""
