"""A decision knows the copies of what it removes. It takes those made from it, and names the rest."""
