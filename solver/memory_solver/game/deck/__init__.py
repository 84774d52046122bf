"""The cards on the table: a deal that is known, or one that comes to light flip by flip."""
