import os
import unittest
from unittest import mock

import archive
import history
import reach
from program import Refusal

SIZE = 1 << 24
# b1 ran from 01:00 to 01:10 and b2 from 02:00 to 02:30, on 1970-01-01.
BACKUPS = [
    history.Backup(name, True, "1", 15, segment, segment, SIZE, position, ended)
    for name, segment, position, ended in (
        ("b1", "000000010000000000000002", 0x2000100, 4200),
        ("b2", "000000010000000000000008", 0x8000100, 9000),
    )
]
STRAIGHT = {history.segment_name(1, number, SIZE) for number in range(2, 11)}
# A restore has since left timeline 1 between the two backups.
FORKED = STRAIGHT | {"00000002.history", "000000020000000000000005", "000000020000000000000006"}


def choose(files: set[str], lost: str = "", **request: str) -> str:
    """The keywords are a restore Job's variables, without PODWRIGHT_."""
    with mock.patch.dict(os.environ, {f"PODWRIGHT_{name}": value for name, value in request.items()}):
        target = archive.requested_target()
    early = history.candidates(BACKUPS, target, "shop")
    route = history.choose(early, BACKUPS, files - {lost}, target, lambda _: "1\t0/5000100\tbefore noon\n")
    if target.time is None:
        reach.prove(route, target, str.encode)
    return f"{route.backup.id} on {route.history.timeline}"


def at(clock: str) -> str:
    return f"1970-01-01 {clock}+00"


class ChoiceTest(unittest.TestCase):
    def refused(self, words: str, files: set[str], lost: str = "", **request: str) -> None:
        with self.assertRaisesRegex(Refusal, words):
            choose(files, lost, **request)

    def test_no_target_takes_the_latest(self) -> None:
        self.assertEqual(choose(STRAIGHT), "b2 on 1")

    def test_a_target_takes_the_backup_that_ended_before_it(self) -> None:
        self.assertEqual(choose(STRAIGHT, TARGET_TIME=at("02:15:00")), "b1 on 1")
        self.assertEqual(choose(STRAIGHT, TARGET_LSN="0/7000000"), "b1 on 1")

    def test_the_second_in_which_a_backup_ended_may_be_too_early(self) -> None:
        self.assertEqual(choose(STRAIGHT, TARGET_TIME=at("02:30:00.5")), "b1 on 1")

    def test_a_target_before_every_backup_never_takes_the_latest(self) -> None:
        self.refused("no backup ended before the target", STRAIGHT, TARGET_TIME=at("00:30:00"))

    def test_a_named_backup_must_exist_and_precede_the_target(self) -> None:
        self.refused("there is no backup b ", STRAIGHT, BACKUP_ID="b")
        self.refused("no backup ended before the target", STRAIGHT, TARGET_TIME=at("02:15:00"), BACKUP_ID="b2")

    def test_a_backup_that_a_restore_cut_off_is_reached_only_on_its_own_timeline(self) -> None:
        self.assertEqual(choose(FORKED), "b1 on 2")
        self.refused("set target.timeline", FORKED, BACKUP_ID="b2")
        self.assertEqual(choose(FORKED, TARGET_TIMELINE="current"), "b2 on 1")

    def test_only_a_gap_between_the_backup_and_the_target_matters(self) -> None:
        self.assertEqual(choose(STRAIGHT, "000000010000000000000004"), "b2 on 1")
        self.assertEqual(choose(STRAIGHT, "000000010000000000000004", TARGET_LSN="0/3000100"), "b1 on 1")
        self.refused("lacks WAL segment 000000010000000000000009", STRAIGHT, "000000010000000000000009")

    def test_a_target_past_the_end(self) -> None:
        self.refused("the archive ends with 00000001000000000000000A", STRAIGHT, TARGET_LSN="0/B000100")

    def test_the_old_timelines_copy_does_not_stand_in_for_a_new_ones_first_segment(self) -> None:
        self.refused("lacks WAL segment 000000020000000000000005", FORKED, "000000020000000000000005")

    def test_a_lost_history_file_does_not_hide_its_timeline(self) -> None:
        self.refused("lacks 00000002.history", FORKED, "00000002.history")

    def test_retention_by_age(self) -> None:
        for reason, keep, after, wanted in (
            ("the day began before both, so nothing goes", 0, 0, 3),
            ("it began between the two, and only the first reaches that moment", 1, 5000, 2),
            ("the last backup stays however old it is", 0, 999999, 1),
            ("keep may ask for more", 5, 999999, 5),
        ):
            self.assertEqual(history.full_backups_to_keep(BACKUPS, keep, 1, 86400 + after), wanted, reason)
