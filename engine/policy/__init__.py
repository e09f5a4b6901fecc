"""Official documents: reading, outlining, searching and checking them."""
