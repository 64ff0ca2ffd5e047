"""What chat programs and recall put around what was said."""
