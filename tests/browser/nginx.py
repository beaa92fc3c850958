"""The recipes in docs/hosting.md, and nginx running one of them."""

import os
import re
import shutil

from benchmarks import servers


def find_nginx():
    return shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")


def recipe(heading, language, changes=None):
    """The first block of code under a heading, with its ports and paths changed for ours."""
    manual = (servers.ROOT / "docs" / "hosting.md").read_text("utf-8")
    block = re.search(rf"# {heading}\n.*?```{language}\n(.*?)```", manual, re.S)[1]
    return re.sub("|".join(changes), lambda old: str(changes[old[0]]), block) if changes else block


def nginx(program, site, port, folder):
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} "
        f"http {{ access_log off; {folders} {site} }}"
    )
    return servers.serving([program, "-e", folder / "errors", "-c", folder / "nginx.conf"], port)
