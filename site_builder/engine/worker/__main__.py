"""Starts a worker: on Linux one that forks a process for each task, and elsewhere one for a single task."""

import os
import sys

if __name__ == "__main__":  # a trial's own child processes import this module too
    from site_builder.engine.dependencies.environment import PORTABLE
    from site_builder.engine.worker.channel import Channel
    from site_builder.engine.worker.parent import serve

    channel = Channel()
    if sys.platform == "linux" and not os.environ.get(PORTABLE):
        from site_builder.engine.worker.isolation.supervisor import supervise

        supervise(channel)
    else:
        channel.end_with_the_build()
        serve(channel, channel.receive())
