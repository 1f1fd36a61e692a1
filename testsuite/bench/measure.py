"""measure.py TRIES COMMAND...: prints its median microseconds, its peak kB and its lines."""

import statistics
import subprocess
import sys
import time


def peak_kb(pid):
    """From /proc, since getrusage would count the Python that the child was forked from."""
    with open(f"/proc/{pid}/status") as status:
        return next((int(line.split()[1]) for line in status if line.startswith("VmHWM:")), 0)


def run(command):
    start, lines, peak = time.perf_counter(), 0, 0
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        while chunk := child.stdout.read(1 << 20):
            lines += chunk.count(b"\n")
            peak = max(peak, peak_kb(child.pid))
    if child.returncode:
        sys.exit(f"{command[0]} failed")
    return round((time.perf_counter() - start) * 1e6), peak, lines


times, peaks, counts = zip(*(run(sys.argv[2:]) for _ in range(int(sys.argv[1]))), strict=True)
print(statistics.median_low(times), max(peaks), counts[0])
