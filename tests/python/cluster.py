"""Two Ray nodes that cannot see the caller's folder, of which one dies in the middle of a case."""

import fcntl
import json
import os
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

assert [name for _, name in socket.if_nameindex()] == ["lo"], (
    "run it through test_ray.py"
)
assert os.environ["RAY_USAGE_STATS_ENABLED"] == "0"
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))

import colloq
import colloq.ray
import ray

# Ray's sockets need a short path.
scratch = tempfile.TemporaryDirectory(
    prefix="ray", dir="/tmp", ignore_cleanup_errors=True
)
top = Path(scratch.name)
log = top / "log"
log.touch()
FILES = {
    # On the second node, the fourth case never ends. The first waits for it, or it might do all.
    "judge.sh": f"""echo "$NODE" >> {log}
        [ "$NODE" = second -a $(grep -c second {log}) -ge 4 ] && sleep 999
        while [ "$NODE" = first -a $(grep -c second {log}) -lt 4 ]; do sleep 0.1; done
        n=$(cat "$1"); echo $n; read a; [ "$a" = $((2 * n)) ]""",
    "in/1.in": "1",
    "in/2.in": "21",
    "other/judge.py": "import sys, rule\nprint(n := int(open(sys.argv[1]).read()), flush=True)\nexit(input() != rule.of(n))",
    "other/rule.py": "def of(n): return str(2 * n)",
    "split/my.py": "import first\nprint(first.twice(int(input())))",
    "split/first.py": "from second import twice",
    "split/second.py": "def twice(n): return 2 * n",
    "broken.c": "int main( {",
    "crash.py": "raise ValueError('no')",
    **{f"{k}.sh": f"read n; echo $((n < {k} ? 2 * n : 0))" for k in range(30)},
}
for name, text in FILES.items():
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
PAIRS = [
    *(("judge.sh", f"{k}.sh") for k in range(30)),
    ("judge.sh", "broken.c"),
    ("other/judge.py", "crash.py"),
    ("other/judge.py", "split/my.py"),
    ("other/judge.py", colloq.Source("print(2 * int(input()))", "python")),
]
FLAGS = {"input": "in", "keep_going": True, "time_limit": 30, "judge_time_limit": 999}


def start(name, *flags):
    """A node has its own processes, cache and temporary folder, and an empty folder for ours."""
    (top / name).mkdir()
    apart = "unshare --mount --pid --fork --kill-child --mount-proc sh -c".split()  # noqa: SIM905
    hide = 'mount -t tmpfs none "$PWD" && cd / && exec "$@"'
    words = "start --block --num-cpus=1 --object-store-memory=99000000 --node-ip-address=127.0.0.1"
    own = {"NODE": name, "TMPDIR": top / name, "COLLOQ_CACHE_DIR": top / name / "cache"}
    command = [sys.executable, "-m", "ray.scripts.scripts", *words.split(), *flags]
    return subprocess.Popen([*apart, hide, "sh", *command], env={**os.environ, **own})


def eventually(has_happened):
    began = time.monotonic()
    while not has_happened():
        assert time.monotonic() - began < 240
        time.sleep(0.1)


def comparable(result):
    records = [json.loads(line) for line in result.jsonl.splitlines()]
    return [{**own, "cpu_ms": 0, "wall_ms": 0, "memory_kib": 0} for own in records]


def saved(results):
    cases = [case for own in results for case in own.cases]
    return [Path(case.transcript).read_text() for case in cases]


ADDRESS = "127.0.0.1:6379"
first = start(
    "first",
    "--head",
    "--include-dashboard=false",
    "--disable-usage-stats",
    f"--temp-dir={top}/ray",
)
eventually(lambda: first.poll() or (top / "ray/session_latest/sockets/raylet").exists())
assert first.returncode is None
ray.init(address=ADDRESS, _node_ip_address="127.0.0.1")
# A node that joins finds its own address by the route to the first one.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "1"
second = start(
    "second",
    f"--address={ADDRESS}",
    "--min-worker-port=20000",
    "--max-worker-port=20999",
)
eventually(lambda: second.poll() or ray.cluster_resources().get("CPU") == 2)
assert second.returncode is None


def stop_second():
    eventually(lambda: log.read_text().count("second") >= 4)
    second.kill()


threading.Thread(target=stop_second, daemon=True).start()
streamed = []
*graded, missing = colloq.ray.grade(
    [*PAIRS, ("judge.sh", "missing.c")], on_result=streamed.append, **FLAGS
)
assert second.poll() is not None and "first" in log.read_text()
assert streamed == [*graded, missing]
assert missing.verdict is None and missing.message.startswith(
    "cannot read missing.c"
), missing
assert not list((top / "first").glob("colloq-ray-*"))

brought_back = saved(graded)
alone = [colloq.run(*pair, **FLAGS) for pair in PAIRS]
assert {own.verdict for own in alone} == {"AC", "WA", "RE", "CE"}
assert alone[-2].verdict == "AC"
for ours, theirs in zip(map(comparable, graded), map(comparable, alone)):
    assert ours == theirs, f"{ours}\n{theirs}"
assert len(graded) == len(alone) and brought_back == saved(alone)
ray.shutdown()
