"""The compiled core, its pure-Python twin, and what drives them."""
