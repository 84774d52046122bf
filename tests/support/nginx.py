"""nginx in front of a server, set up as the manual says."""

import re
import socket

from tests.support.processes import eventually, free_port, program
from tests.support.reference import ROOT


def documented_location(server):
    manual = (ROOT / "docs/operations.md").read_text()
    location = re.search(r"location /oracle/ {.*?}", manual, re.S)[0]
    return location.replace("http://127.0.0.1:8000", server.url)


def start_nginx(launch, location):
    """Gives its URL."""
    port, config = free_port(), launch.folder / "nginx.conf"
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {launch.folder};" for kind in kinds)
    config.write_text(
        f"user {config.parent.owner()} {config.parent.group()};"
        "daemon off; master_process off; pid nginx.pid; events {}"
        f"http {{ access_log off; {folders} server {{ listen 127.0.0.1:{port}; {location} }} }}"
    )
    nginx = launch.process(program("nginx"), "-p", launch.folder, "-c", config, "-e", "stderr")

    def listens():
        assert nginx.popen.poll() is None, nginx.log
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    eventually(listens)
    return f"http://127.0.0.1:{port}"
