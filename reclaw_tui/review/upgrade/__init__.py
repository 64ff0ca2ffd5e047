"""From formats 1 and 2, which kept all history in a store's database. Nothing else reads those forms."""
