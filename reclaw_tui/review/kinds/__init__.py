"""What each decision means for each kind of item. These rules compute changes and write nothing."""
