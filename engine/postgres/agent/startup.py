"""The steps of start.sh that need Kubernetes or Patroni. The argument names one.

A question ends with the status 0 for yes and 3 for no, so that a crash is neither.
"""

import sys
import time
from collections.abc import Callable
from contextlib import suppress

import api_server
import member
import patroni
import settings
from program import Failure, log, main, write_private
from publishing import publish_config, publish_withheld

NO = 3


def may_create_database() -> bool:
    """Say yes on one member at most, and only once every other has said that it is empty.

    Patroni would let the quickest member create a database, even beside one that holds data.
    """
    if api_server.has_database():
        return False
    peers = api_server.peers()
    # Shorter names come first, so that this is the order of the members' numbers.
    if min([member.NAME, *peers], key=lambda name: (len(name), name)) != member.NAME:
        return False
    answers: dict[str, patroni.Status] = {peer: {} for peer in peers}
    for peer in peers:
        with suppress(OSError):
            answers[peer] = patroni.Client(peer).status()
    if any("database_system_identifier" in answer for answer in answers.values()):
        return False
    if silent := [peer for peer, answer in answers.items() if answer.get("role") != "uninitialized"]:
        raise Failure(f"waiting to hear that {' '.join(silent)} hold no data, before creating a database")
    return True


def has_primary_or_no_peer() -> bool:
    peers = api_server.peers()
    return not peers or any(patroni.Client(peer).passes("/leader") for peer in peers)


def configure_patroni() -> None:
    """Patroni rereads this directory on each reload. It gets a copy, since the mounted file may be for the next Pod."""
    (member.RUN / "patroni").mkdir(exist_ok=True)
    write_private(member.RUN / "patroni" / "member.yaml", (member.FILES / "patroni.json").read_bytes())
    wants_huge_pages = (member.FILES / "huge-pages").exists() or "huge_pages" in settings.parameters()
    if not wants_huge_pages:
        # It follows the Pod's own resources, and so is not shared.
        patroni.configure("pages", {"postgresql": {"parameters": {"huge_pages": "off"}}})
    if options := patroni.verification():
        patroni.configure("tls", {"postgresql": {"authentication": {"superuser": options, "replication": options}}})
    if "logging_collector" not in settings.parameters():
        # Some images turn it on, which hides the log from Kubernetes and fills the data volume.
        # Patroni reads member.yaml after this, so JSON logs still get it.
        patroni.configure("logs", {"postgresql": {"parameters": {"logging_collector": "off"}}})
    patroni.configure_password()


def apply_lower_limits() -> None:
    """Patroni starts every member as a replica, which keeps the old limits until it is promoted or replays new ones."""
    own = patroni.Client()
    if not own.passes("/primary") and settings.data_exceeds_limits():
        raise Failure("a lowered limit waits until this member leads, or has replayed the primary's")
    own.request("POST", "/restart", {})
    log("restarted PostgreSQL to apply a lowered limit")


QUESTIONS = (api_server.has_database, has_primary_or_no_peer, may_create_database, settings.data_exceeds_limits)
STEPS: list[Callable[[], object]] = [
    *QUESTIONS,
    publish_config,
    publish_withheld,
    configure_patroni,
    apply_lower_limits,
]


def run(name: str) -> None:
    """Wait out an outage, as Patroni would, and say why."""
    while True:
        try:
            answer = {step.__name__: step for step in STEPS}[name]()
        except OSError as error:
            log(str(error))
            time.sleep(5)
        else:
            sys.exit(NO if answer is False else 0)


if __name__ == "__main__":
    main(lambda: run(sys.argv[1]))
