"""Users' own tables: reading them, and encoding them as numbers."""
