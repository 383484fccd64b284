"""The rules that every system shares: the roster, harm, movement, the DN's overrides, plans."""
