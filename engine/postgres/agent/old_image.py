#!/usr/bin/env python3
"""Lets a Job's main container run the old image's programs, in the sidecar that has them.

"serve" runs in the sidecar. "run PROGRAM [ARGUMENTS...]" hands it a command with this process's directory and
standard streams, and ends with its status. The two containers have the same volumes at the same paths.
"""

import os
import socket
import subprocess
import sys
from pathlib import Path

import program

ADDRESS = Path(os.environ["PGPASSFILE"]).with_name("old-image.socket")
MAX_COMMAND = 1 << 16
NOT_FOUND = 127


def serve(listener: socket.socket) -> None:
    program.exit_on_signal(0)
    draft = ADDRESS.with_suffix(".new")
    draft.unlink(missing_ok=True)
    listener.bind(str(draft))
    listener.listen()
    draft.replace(ADDRESS)
    while True:
        with listener.accept()[0] as connection:
            text, streams, _, _ = socket.recv_fds(connection, MAX_COMMAND, 3)
            directory, *command = text.split(b"\0")
            try:
                status = subprocess.call(command, cwd=directory, stdin=streams[0], stdout=streams[1], stderr=streams[2])
            except OSError as error:
                os.write(streams[2], f"in the old image: {error}\n".encode())
                status = NOT_FOUND
            for stream in streams:
                os.close(stream)
            connection.send(bytes([status % 256]))


def run(connection: socket.socket, command: list[str]) -> int:
    connection.connect(str(ADDRESS))
    socket.send_fds(connection, [b"\0".join(map(os.fsencode, [str(Path.cwd()), *command]))], [0, 1, 2])
    status = connection.recv(1)
    return status[0] if status else 1


if __name__ == "__main__":
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as end:
        if sys.argv[1] == "serve":
            serve(end)
        sys.exit(run(end, sys.argv[2:]))
