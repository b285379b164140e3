"""Celery tasks and the one-process runner (internal)."""
