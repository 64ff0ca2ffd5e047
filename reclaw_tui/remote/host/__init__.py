"""What runs on the host, from memory, before reclaw is there. It can import only what `bootstrap` sends."""
