"""The wheel, installed into a clean environment outside the checkout. It needs a package index."""

import asyncio
import json
import os
import sys

from tests.support.loopback import ROOT

PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")


async def run(*command, cwd):
    """Run a program that cannot see the checkout, and return its exit status, its output and its errors."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*command, cwd=cwd, env=variables, stdout=pipe, stderr=pipe)
    output, errors = await process.communicate()
    return process.returncode, output.decode(), errors.decode()


async def check_output(*command, cwd):
    """Run a program that must succeed, and return its output."""
    status, output, errors = await run(*command, cwd=cwd)
    assert status == 0, errors
    return output


async def test_the_wheel_runs_without_the_extra_and_plays_with_it(server, tmp_path):
    home = tmp_path / "home"
    python = home / "bin" / "python"
    hexmarshal = home / "bin" / "hexmarshal"
    await check_output(*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT, cwd=tmp_path)
    (wheel,) = tmp_path.glob("hexmarshal-*.whl")
    await check_output(sys.executable, "-m", "venv", "--without-pip", home, cwd=tmp_path)
    install = (*PIP, "--python", python, "install", "--no-compile", "--constraint", ROOT / "constraints.txt")
    (tmp_path / "script.txt").write_text("dn: /encounter start scenario:bridge\ndn: /rules topic:switches\n")

    await check_output(*install, wheel, cwd=tmp_path)
    assert (await check_output(python, "-c", "import bot; print(bot.__file__)", cwd=tmp_path)).startswith(str(home))
    env = server.env | {"HEXMARSHAL_PICTURES": "true"}
    bot = await server.launch("bot.cli:main", "run", env=env, python=python)
    await server.do("dn", "/encounter start scenario:bridge")
    await server.wait_until_published()
    assert server.boards()[0].files["map.png"].startswith(b"\x89PNG")
    for rules in ("moment", "drn"):
        assert "Switches" in (await server.do("dn", f"/rules topic:switches rules:{rules}")).text
    assert await bot.terminate() == 0
    assert " ERROR " not in bot.output
    status, _, errors = await run(hexmarshal, "play", "script.txt", cwd=tmp_path)
    assert status == 2
    assert "needs the practice extra" in errors

    await check_output(*install, f"{wheel}[practice]", cwd=tmp_path)
    played = await check_output(hexmarshal, "play", "script.txt", "--json", "--out", "out", cwd=tmp_path)
    started, rules = map(json.loads, played.splitlines())
    assert started["ok"]
    assert rules["ok"]
    assert "At this table" in rules["private"]
    assert [file.read_bytes()[:4] for file in (tmp_path / "out").glob("*map*.png")] == [b"\x89PNG"]
