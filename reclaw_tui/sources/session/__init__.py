"""What agents leave through our own tools: session memory, and requests to forget."""
