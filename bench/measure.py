"""Runs a command, and writes its wall time, its processor time and the peak memory of its largest process to a file."""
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
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    json.dump({"seconds": seconds, "cpuSeconds": usage.ru_utime + usage.ru_stime, "peakBytes": peak}, file)
sys.exit(os.waitstatus_to_exitcode(status))
