"""From a description of what an agent loads, to the files that are watched."""
