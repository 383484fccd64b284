"""What the tests run the bot against.

Most tests need only `game.Game`, which the `table` fixture provides: the real bot, in this process, at a simulated
Discord that fails the test on anything that the real one would reject. `loopback.Loopback` is for tests that need the
bot as a real process on real sockets, and `browser` is for tests of the practice page.
"""
