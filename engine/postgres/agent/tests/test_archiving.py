import time

import archiving
from facts import Facts
from patroni import Status
from tests import ROOT
from tests.fakes import Exit, PodTest

PRIMARY: Status = {"role": "primary", "state": "running", "timeline": 1}


class ArchivingTest(PodTest):
    def setUp(self) -> None:
        super().setUp()
        self.outputs = {"survey.sh ends": "60\n120", "survey.sh since": "60"}
        self.facts, self.survey = Facts(), archiving.Survey(archiving.Repository())
        self.archiving = archiving.Archiving(self.facts, self.survey)

    def look(self, now: Status = PRIMARY) -> str:
        self.clock += 200
        self.survey.update(now)
        self.archiving.update(now)
        return " ".join(self.facts.conditions.get("Archiving", {}).values())

    def test_the_primary_reports_the_window_and_a_replica_nothing(self) -> None:
        self.assertRegex(self.look(), "^True")
        self.assertEqual(self.facts.backups["restorableFrom"], "1970-01-01T00:01:01Z")
        self.assertEqual((self.look({"role": "replica", "state": "running"}), self.facts.backups), ("", {}))

    def test_a_gap_is_seen_beside_a_data_directory_with_a_dot(self) -> None:
        (ROOT / "volume/pg17.main.gap").write_text("a segment is lost\n")
        self.assertEqual(self.look(), "False ArchiveGap a segment is lost")
        self.assertEqual(list(self.facts.backups), ["latest"])

    def test_only_a_second_failed_reading_is_reported(self) -> None:
        self.look()
        self.outputs["survey.sh"] = Exit("podwright: 403")
        self.assertRegex(self.look(), "^True")
        self.assertEqual(self.look(), "False RepositoryUnreadable 403")

    def test_a_segment_that_waits_is_reported_sooner_once_its_push_has_failed(self) -> None:
        archiving.STATUS_FILES.mkdir(parents=True)
        (archiving.STATUS_FILES / "0001.ready").touch()
        self.look()
        later = time.time() + 20
        self.patch("time.time", lambda: later)
        self.assertRegex(self.look(), "^True")
        self.survey.repository.last_error.write_text("403")
        self.assertEqual(self.look(), "False PushFailing 0001 cannot be archived: 403")

    def add_second(self) -> archiving.Survey:
        self.patch("archiving.HAS_SECOND", True)
        second = self.archiving.second = archiving.Survey(archiving.Repository("SECOND"))
        second.update(PRIMARY)
        return second

    def miss(self, repository: archiving.Repository) -> None:
        repository.missed.mkdir()
        (repository.missed / "0007").touch()
        repository.last_error.write_text("403")

    def test_an_outage_of_the_second_repository_shows_and_leaves_the_window(self) -> None:
        second = self.add_second()
        self.assertRegex(self.look(), "^True Archiving both")
        self.miss(second.repository)
        self.assertRegex(self.look(), "^False RepositoryBehind spec.backup.secondRepository: WAL from 0007 .*403")
        self.assertIn("restorableUntil", self.facts.backups)

    def test_no_window_is_reported_until_the_first_repository_has_been_read_after_its_outage(self) -> None:
        self.add_second()
        self.look()
        self.miss(self.survey.repository)
        self.archiving.update(PRIMARY)
        self.assertEqual(list(self.facts.backups), ["latest"])
        (self.survey.repository.missed / "0007").unlink()
        self.archiving.update(PRIMARY)
        self.assertEqual(list(self.facts.backups), ["latest"])
        self.assertRegex(self.look(), "^True")
        self.assertIn("restorableUntil", self.facts.backups)

    def test_a_second_repository_without_a_backup_is_not_well(self) -> None:
        self.add_second().ends = []
        self.assertRegex(self.look(), "^False NoBackup spec.backup.secondRepository")
