"""The rules core: no I/O, no clock, no Discord, no random source of its own."""
