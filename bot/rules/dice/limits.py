"""What one request may ask for."""

LENGTH = 500
DICE = 10_000
SIDES = 1_000_000
ROLLS = 50
DEPTH = 50
MODIFIERS = 10  # on one term
NUMBER = 10**15  # JSON readers still hold this exactly, and fifty such totals fit one message
MACRO_NAME = 32
MACRO_DEPTH = 10
DAMAGE_DICE = 100

TOO_MANY_DICE = f"That throws more than {DICE:,} dice, which is the limit. Use fewer dice."
TOO_LARGE = f"Numbers and totals stop at {NUMBER:,}. Use smaller numbers."
DIVIDES_BY_ZERO = "That divides by zero. Divide by something that cannot be 0."
