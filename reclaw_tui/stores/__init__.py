"""One module or package per format. Nothing above this layer knows a column or a file name."""
