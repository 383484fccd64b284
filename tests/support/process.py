"""The handle that a test has on a bot that runs as a child process."""

import asyncio
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

# These are places in /proc/PID/stat, counted from the field after the program's name. Both are in clock ticks.
_USER_TIME = 11
_SYSTEM_TIME = 12


class BotProcess:
    """The bot's process, as `Loopback.launch` returns it. `process` is asyncio's own object."""

    async def start(self, command, environment, cwd):
        """Start the process. With no `cwd` it runs in an empty folder, so that it finds no `.env`."""
        self._folder = tempfile.TemporaryDirectory()
        self._output_path = Path(self._folder.name, "output")
        with self._output_path.open("wb") as output:
            self.process = await asyncio.create_subprocess_exec(
                *command, env=environment, cwd=cwd or self._folder.name, stdout=output, stderr=output
            )

    @property
    def output(self):
        """All that it has written to standard output and standard error so far."""
        return self._output_path.read_text(errors="replace")

    @property
    def cpu_seconds(self):
        """The processor time that it has used so far. This works on Linux only."""
        _, _, after_name = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")
        fields = after_name.split()
        return (int(fields[_USER_TIME]) + int(fields[_SYSTEM_TIME])) / os.sysconf("SC_CLK_TCK")

    @property
    def peak_megabytes(self):
        """The most resident memory that it has had so far. This works on Linux only."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(?P<kilobytes>\d+)", status)["kilobytes"]) / 1024

    async def wait(self, seconds=30):
        """Wait for the process to end, and return its exit status."""
        return await asyncio.wait_for(self.process.wait(), seconds)

    async def terminate(self):
        """Send SIGTERM, and return the exit status."""
        self.process.terminate()
        return await self.wait()

    async def kill(self):
        """Send SIGKILL unless the process has already ended, and return the exit status."""
        with suppress(ProcessLookupError):
            self.process.kill()
        return await self.wait()

    def close(self):
        """Delete the temporary folder, and the output with it."""
        self._folder.cleanup()
