"""The console's shell, and every use of Textual's private names."""
