"""Uploads stay in memory."""

from starlette.formparsers import MultiPartParser


def keep_uploads_in_memory() -> None:
    """Starlette would spool any upload above 1 MB to a temporary file. Streamlit caps their size."""
    MultiPartParser.spool_max_size = 0  # never
