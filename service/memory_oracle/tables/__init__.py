"""Gets solved tables into the process that answers questions."""
