"""Makes the ids of the things that must be the same from one run to the next."""

import hashlib


def fixed_id(*names: object) -> int:
    """Return an id that is made from these names, so it is the same in every run. It is older than any message's."""
    digest = hashlib.blake2b(repr(names).encode(), digest_size=7).digest()
    return 10**18 + int.from_bytes(digest)
