"""Finding what is worth keeping in what was said on the channels."""
