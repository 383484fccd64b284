"""The wheel, installed into a clean environment outside the checkout. It needs a package index."""

import asyncio
import json
import os
import sys

from tests.support.loopback import ROOT

PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")


async def call(*command, cwd):
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*command, cwd=cwd, env=variables, stdout=pipe, stderr=pipe)
    output, errors = await process.communicate()
    return process.returncode, output.decode(), errors.decode()


async def must(*command, cwd):
    status, output, errors = await call(*command, cwd=cwd)
    assert status == 0, errors
    return output


async def test_the_wheel_runs_without_the_extra_and_plays_with_it(server, tmp_path):
    home = tmp_path / "home"
    python, hexmarshal = home / "bin" / "python", home / "bin" / "hexmarshal"
    await must(*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT, cwd=tmp_path)
    (wheel,) = tmp_path.glob("hexmarshal-*.whl")
    await must(sys.executable, "-m", "venv", "--without-pip", home, cwd=tmp_path)
    install = (*PIP, "--python", python, "install", "--no-compile", "--constraint", ROOT / "constraints.txt")
    (tmp_path / "script.txt").write_text("dn: /encounter start scenario:bridge\ndn: /rules topic:switches\n")

    await must(*install, wheel, cwd=tmp_path)
    assert (await must(python, "-c", "import bot; print(bot.__file__)", cwd=tmp_path)).startswith(str(home))
    env = server.env | {"HEXMARSHAL_PICTURES": "true"}
    bot = await server.launch("bot.cli:main", "run", env=env, python=python)
    await server.do("dn", "/encounter start scenario:bridge")
    await server.caught_up()
    assert server.boards()[0].files["map.png"].startswith(b"\x89PNG")
    for rules in ("moment", "drn"):
        assert "Switches" in (await server.do("dn", f"/rules topic:switches rules:{rules}")).text
    assert (await bot.terminate(), " ERROR " in bot.output) == (0, False)
    status, _, errors = await call(hexmarshal, "play", "script.txt", cwd=tmp_path)
    assert (status, "needs the practice extra" in errors) == (2, True)

    await must(*install, f"{wheel}[practice]", cwd=tmp_path)
    played = await must(hexmarshal, "play", "script.txt", "--json", "--out", "out", cwd=tmp_path)
    started, rules = map(json.loads, played.splitlines())
    assert (started["ok"], rules["ok"], "At this table" in rules["private"]) == (True, True, True)
    assert [file.read_bytes()[:4] for file in (tmp_path / "out").glob("*map*.png")] == [b"\x89PNG"]
