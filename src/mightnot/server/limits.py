"""How much one request may ask for."""

ITEMS = 1_000
CHARACTERS = 100_000
ALTERNATIVES = 10
# JSON may spell one character in 12 bytes, so a batch within the other limits always fits.
BODY_BYTES = 2_000_000

CURE = "split it into smaller batches"
