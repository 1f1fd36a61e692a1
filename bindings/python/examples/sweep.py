"""Runs an array of three tasks, and reports each as it changes. It needs no cluster set up."""

import spur

SCRIPT = """#!/bin/sh
echo $((SLURM_ARRAY_TASK_ID * SLURM_ARRAY_TASK_ID))
"""

# Held, so that nothing happens before the watch is open.
array = spur.submit(SCRIPT, name="squares", array="1-3", output="square-%a.out", held=True)
with spur.Watch([array], ends=True) as watch:
    spur.release(array)
    for event in watch:
        if not isinstance(event, spur.JobEvent):
            break
        if not event.completing:
            print(event.subject, event.state.name)
print("the array is", spur.wait(array).state.name)
