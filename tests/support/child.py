"""`python child.py PORT module:function ARG…` runs an entry point against the loopback server only."""

import pkgutil
import sys

import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.state import ConnectionState


def allow_only(port):
    def guard(event, arguments):
        if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
            allowed = arguments[1] in (None, ("127.0.0.1", port))
        elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
            allowed = arguments[0] == "127.0.0.1"
        else:
            return
        if not allowed:
            raise PermissionError(f"Only the loopback server may be reached ({event})")

    sys.addaudithook(guard)


async def _no_wait(self, shard_id, *, initial=False):
    """discord.py would wait 5 s before each further shard."""


def _brisk(original):
    """discord.py would wait 2 s for more servers to arrive before it called itself ready."""
    return lambda self, **options: original(self, **{"guild_ready_timeout": 0.1} | options)


def main():
    port, target, *argv = sys.argv[1:]
    allow_only(int(port))
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/")
    discord.Client.before_identify_hook = _no_wait
    ConnectionState.__init__ = _brisk(ConnectionState.__init__)
    sys.argv = ["hexmarshal", *argv]
    sys.exit(pkgutil.resolve_name(target)())


if __name__ == "__main__":
    main()
