"""The objects that users get back: their tables and their printed forms."""
