"""What is not true of memory, going by the code and by where its words came from."""
