"""Where a memory came from and when it was given, by the evidence that there is and no further."""
