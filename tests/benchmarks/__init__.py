"""Speed, memory and quality figures. See docs/performance.md."""
