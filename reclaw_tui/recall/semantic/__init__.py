"""Search by meaning. Only `choice` and `meaning` can be imported without the extra."""
