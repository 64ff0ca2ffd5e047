"""Files, folders, the database and the settings. TotalReClaw's format is here, since it is ours too."""
