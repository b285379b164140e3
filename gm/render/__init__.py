"""Views and reports as text, HTML and pictures (internal)."""
