#!/usr/bin/env python3
"""Keeps a replica that was not streaming from being promoted unasked.

Patroni promotes any replica within maximum_lag_on_failover of the last position that the primary reported, however
long ago it stopped streaming. So that tolerance holds only while every replica that could win streams.
At other times it is suspended: it is 0, and the configured value waits under another key.
A person's `patronictl failover` ignores it.

Run as a program, this suspends the tolerance.
"""

import api_server
import patroni
import program
from patroni import Config

KEYS = {"maximum_lag_on_failover", "podwright_lag_tolerance"}


def is_suspended(config: Config) -> bool:
    return "podwright_lag_tolerance" in config


def suspend(config: Config) -> Config:
    if "maximum_lag_on_failover" not in config:
        raise program.Failure("the members' shared configuration is missing")
    if not is_suspended(config):
        config["podwright_lag_tolerance"], config["maximum_lag_on_failover"] = config["maximum_lag_on_failover"], 0
    return config


def resume(config: Config) -> Config:
    if is_suspended(config):
        config["maximum_lag_on_failover"] = config.pop("podwright_lag_tolerance")
    return config


def follow_replicas(candidates_stream: bool) -> None:
    """Run on the primary. Patroni's copy is asked first, which spares the API server a request on each pass."""
    is_outdated = is_suspended(patroni.Client().config()) == candidates_stream
    if is_outdated and api_server.edit_config(resume if candidates_stream else suspend):
        program.log(
            "maxFailoverLag holds" if candidates_stream else "only a replica that lacks no WAL may take over now"
        )


if __name__ == "__main__":
    program.main(lambda: api_server.edit_config(suspend), ends_container=False)
