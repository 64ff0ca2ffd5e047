"""Jobs that span sources: sync, capture, import, scrub and the doctor."""
