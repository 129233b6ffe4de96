"""The lessons: content files, and the code that sets up their steps and judges them. No Streamlit here."""
