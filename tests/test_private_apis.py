"""The private parts of libraries that the bot uses still work, and only `bot/private_apis.py` uses any."""

import ast
import asyncio
import importlib
import inspect
import re
from contextlib import suppress
from pathlib import Path

import aiosqlite
import discord
import pytest

from bot import private_apis

ROOT = Path(__file__).parent.parent
PACKAGES = ("bot", "cogs")
EXEMPT = ("bot/private_apis.py", "bot/practice/sim.py", "bot/practice/page/preview.py")
# Python documents these as public despite the underscore: `os._exit`, and the members of a named tuple.
DOCUMENTED = {"_exit", "_asdict", "_field_defaults", "_fields", "_make", "_replace"}


@pytest.fixture
async def client():
    """A client that never logs in or connects."""
    async with discord.Client(intents=discord.Intents.none()) as client:
        yield client


def add_expired_rate_limits(client):
    """Give the client 300 rate limits that were last used an hour ago. It does not sweep fewer than 256."""
    for number in range(300):
        client.http.get_ratelimit(f"old {number}")
    for rate_limit in client.http._buckets.values():
        rate_limit._last_request = asyncio.get_running_loop().time() - 3600


async def test_discord_py_still_sweeps_every_rate_limit_when_it_adds_one(client):
    """If this fails, discord.py has changed its sweep, and taking it over may be needless."""
    add_expired_rate_limits(client)
    client.http.get_ratelimit("new")
    assert list(client.http._buckets) == ["new"]


async def test_a_sweep_that_is_taken_over_runs_only_when_called(client):
    sweep = private_apis.take_over_rate_limit_sweep(client)
    add_expired_rate_limits(client)
    client.http.get_ratelimit("new")
    assert len(client.http._buckets) == 301
    sweep()
    assert list(client.http._buckets) == ["new"]


async def test_permissions_are_fetched_for_every_page_of_servers(client, monkeypatch):
    guilds = [{"id": str(number), "name": f"Server {number}", "permissions": str(number)} for number in range(1, 451)]

    async def request(route, *, params):
        assert (route.method, route.path) == ("GET", "/users/@me/guilds")
        after = int(params.get("after", 0))
        return guilds[after : after + params["limit"]]

    monkeypatch.setattr(client.http, "request", request)
    expected = [(f"Server {number}", discord.Permissions(number)) for number in range(1, 451)]
    assert await private_apis.fetch_guild_permissions(client) == expected


def is_private(name):
    return bool(re.fullmatch(r"_\w+", name)) and not name.endswith("__") and name not in DOCUMENTED


def is_self(node):
    return isinstance(node, ast.Name) and node.id in ("self", "cls")


def names_reached_by(node):
    """Return the names that one node of a syntax tree takes from another object, or imports from a library."""
    match node:
        case ast.Attribute(value=owner, attr=name) if not is_self(owner):
            return [name]
        case ast.Call(
            func=ast.Name(id="getattr" | "setattr" | "hasattr" | "delattr"), args=[_, ast.Constant(value=name), *_]
        ):
            return [name]
        case ast.Subscript(
            value=ast.Call(func=ast.Name(id="vars")) | ast.Attribute(attr="__dict__"), slice=ast.Constant(value=name)
        ):
            return [name]
        case ast.Import(names=aliases):
            return [part for alias in aliases for part in alias.name.split(".")]
        case ast.ImportFrom(module=str(module), names=aliases) if module.split(".")[0] not in PACKAGES:
            return module.split(".") + [alias.name for alias in aliases]
    return []


def private_names_reached(source):
    """Return the private names that this source code takes from other objects or from libraries."""
    return {name for node in ast.walk(ast.parse(source)) for name in names_reached_by(node) if is_private(name)}


def private_members(cls):
    """Return the private names that a class itself defines, or that its methods use on `self` or `cls`."""
    source = ""
    with suppress(OSError, TypeError):  # A built-in class has no source.
        source = inspect.getsource(cls)
    used = re.findall(r"\b(?:self|cls)\.(\w+)", source)
    # Bases such as `BaseModel` and `Enum` add private names to a subclass, so only those in its source count.
    defined = [name for name in vars(cls) if re.search(rf"\b{re.escape(name)}\b", source)]
    return {name for name in used + defined if is_private(name)}


def private_names_inherited(cls):
    """Return the private names that a class shares with any base class that comes from a library."""
    own_names = private_members(cls)
    if not own_names:
        return set()
    library_bases = [base for base in cls.__mro__[1:] if base.__module__.split(".")[0] not in PACKAGES]
    return {name for base in library_bases for name in own_names & {*vars(base), *private_members(base)}}


def checked_files():
    """Return the path, from the project's root, of every source file that may not use private names."""
    paths = [path.relative_to(ROOT) for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    return [path for path in paths if path.as_posix() not in EXEMPT]


def test_no_other_module_reaches_for_a_private_name():
    reached = {path.as_posix(): private_names_reached((ROOT / path).read_text("utf-8")) for path in checked_files()}
    assert "bot/hosting.py" in reached
    assert {path: names for path, names in reached.items() if names} == {}


def test_no_class_uses_or_overrides_a_private_name_of_a_library_base():
    inherited = {}
    for path in checked_files():
        if path.stem == "__main__":  # Importing it would run the command line.
            continue
        module = importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
        for _, cls in inspect.getmembers(module, inspect.isclass):
            if cls.__module__ == module.__name__:
                inherited[f"{cls.__module__}.{cls.__name__}"] = private_names_inherited(cls)
    assert "bot.app.Hexmarshal" in inherited
    assert {name: names for name, names in inherited.items() if names} == {}


@pytest.mark.parametrize(
    "source",
    [
        "client.http._secret()",
        "self.client._secret = 1",
        "super()._secret()",
        "getattr(client, '_secret')",
        "vars(client)['_secret'] = 1",
        "from discord.utils import _secret",
        "import discord._secret",
    ],
)
def test_the_check_notices_each_way_of_reaching_for_a_private_name(source):
    assert private_names_reached(source) == {"_secret"}


class IntrusiveConnection(aiosqlite.Connection):
    """A subclass that overrides a private method, and uses a private property and a private instance attribute."""

    def _execute(self):
        return self._conn, self._thread, self._its_own


def test_the_check_notices_a_subclass_that_uses_private_names():
    assert private_names_inherited(IntrusiveConnection) == {"_execute", "_conn", "_thread"}
