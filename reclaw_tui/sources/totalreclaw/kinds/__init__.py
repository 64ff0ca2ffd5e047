"""The rules for each kind of TotalReClaw's items."""
