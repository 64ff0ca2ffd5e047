"""Speed, memory and quality figures. README.md has the current ones."""
