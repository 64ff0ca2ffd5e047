"""What agents' transcripts hold, and what is traced through them."""
