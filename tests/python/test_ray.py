"""Ray reaches for outside addresses, so it runs only in a network namespace with nothing but
loopback. `cluster.py` is what runs there."""

import importlib.util
import os
import secrets
import subprocess
import sys
from pathlib import Path

from conftest import needs

APART = "unshare --map-root-user --net --mount --pid --fork --kill-child --mount-proc".split()  # noqa: SIM905


def test_a_cluster_that_loses_a_node_gives_the_records_of_one_machine(tmp_path):
    needs("Ray", importlib.util.find_spec("ray"))
    needs(
        "user namespaces",
        sys.platform == "linux" and subprocess.call([*APART, "true"]) == 0,
    )
    # Even with its statistics off, Ray asks the clouds' metadata addresses unless this is there.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    settings = {
        "HOME": str(tmp_path),
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
        "RAY_USAGE_STATS_ENABLED": "0",
        # Otherwise it finds its own address by a route to a public name server.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    }
    script = Path(__file__).with_name("cluster.py")
    subprocess.run(
        [*APART, sys.executable, script],
        env={**os.environ, **settings},
        check=True,
        timeout=600,
    )
