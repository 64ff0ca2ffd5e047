"""What was said in an agent's sessions."""
