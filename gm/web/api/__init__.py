"""The JSON API under /api/v1. Public: docs/api.md."""
