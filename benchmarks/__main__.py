"""`make bench`: every benchmark, or those named, each in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")}

scripts = sorted(Path(__file__).parent.glob("[!_]*.py"))
names = sys.argv[1:] or [script.stem for script in scripts if "\ndef main(" in script.read_text("utf-8")]
failed = []
for name in names:
    print(f"\n## benchmarks.{name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], env=os.environ | ONE_THREAD).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
