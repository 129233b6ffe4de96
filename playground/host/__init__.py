"""What ties the app to Streamlit: the server, the components, and each use of its internals."""
