"""`python -m yoke` is the `yoke` command."""

from yoke._install import run_program

run_program()
