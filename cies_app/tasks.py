"""The module for a host's own Dramatiq workers. django-dramatiq finds it by its name."""

import os
import socket

from cies_app.models import Job
from cies_app.services.jobs import host_broker
from cies_app.workers.actors import declare_actors

SWEEP_SECONDS = 5

if broker := host_broker():
    declare_actors(broker, Job.Queue.values, f"{socket.gethostname()}/{os.getpid()}", SWEEP_SECONDS)
