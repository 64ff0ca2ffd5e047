"""From a wrong answer to the memory behind it, and to proof that it has been put right."""
