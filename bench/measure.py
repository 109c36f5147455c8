"""Runs a command, and writes its wall time and the peak memory of its largest process to a file."""
import json
import os
import subprocess
import sys
import time

report, *command = sys.argv[1:]
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
seconds = time.perf_counter() - start
with open(report, "w") as file:
    json.dump({"seconds": seconds, "peakBytes": usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)}, file)
sys.exit(os.waitstatus_to_exitcode(status))
