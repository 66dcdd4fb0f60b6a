"""How much one request may ask for, and how long it may take to arrive."""

ITEMS = 1_000
CHARACTERS = 100_000
# Terms, or spans. They have an allowance of CHARACTERS of their own.
TERMS = 10_000
ALTERNATIVES = 10
# The words of one `at`.
AIM_CHARACTERS = 100
# The size of a number to decode. Sentences lie far within it, and nothing overflows.
LATENT = 1_000
# JSON may spell one character in 12 bytes, so texts within the other limits always fit.
BODY_BYTES = 2_000_000
# How long a client may keep the server waiting.
STALL_SECONDS = 20

CURE = "split it into smaller batches"
