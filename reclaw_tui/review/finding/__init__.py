"""Finding items: by id, by a filter or by a search."""
