"""Runs a Ray cluster of two nodes on loopback, until its standard input is closed."""

import sys

from readlevel.batch.cluster.connection import NODE, on_loopback

with on_loopback():
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    try:
        for _ in range(2):
            cluster.add_node(num_cpus=1, object_store_memory=100_000_000, **NODE)
        print("address", cluster.address, flush=True)
        sys.stdin.read()
    finally:
        cluster.shutdown()
