"""What is wrong with a text, in itself and beside the others. Reading runs none of this."""
