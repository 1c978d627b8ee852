import copy

import settings
from program import Refusal
from tests import ROOT
from tests.fakes import SHARED, Exit, PodTest


class SettingsTest(PodTest):
    def test_text_in_a_setting_stays_text(self) -> None:
        config = copy.deepcopy(SHARED)
        config["postgresql"]["parameters"]["app.jobs"] = '{"pause": true} podwright_lag_tolerance'
        self.render(config)
        self.assertEqual(settings.to_store(config), config)

    def test_a_pause_and_a_suspension_stay_and_other_edits_go(self) -> None:
        stored = settings.to_store(
            {"pause": True, "ttl": 5, "maximum_lag_on_failover": 0, "podwright_lag_tolerance": 7}
        )
        self.assertEqual(
            stored, {**SHARED, "pause": True, "maximum_lag_on_failover": 0, "podwright_lag_tolerance": 1000}
        )

    def test_a_standby_cluster_is_told_whom_to_follow(self) -> None:
        self.patch("member.IN_STANDBY_CLUSTER", True)
        archive = {"create_replica_methods": ["copy"], "restore_command": f"{ROOT}/files/wal.sh get %f %p"}
        self.assertEqual(settings.to_store({})["standby_cluster"], archive)
        self.set_env(PODWRIGHT_SERVER_HOST="east")
        self.assertEqual(settings.to_store({})["standby_cluster"], {**archive, "host": "east", "port": 5432})

    def test_only_a_higher_limit_in_the_data_exceeds(self) -> None:
        for recorded, exceeds in ((63, False), (64, False), (640, True)):
            self.outputs["pg_controldata"] = f"max_connections setting: 100\nmax_locks_per_xact setting:   {recorded}\n"
            self.assertEqual(settings.data_exceeds_limits(), exceeds, recorded)

    def test_the_objections_are_given_without_their_noise(self) -> None:
        self.outputs["postgres -C"] = Exit(
            '2030-01-01 [7] LOG:  skipping missing configuration file "postgresql.auto.conf"\n'
            '2030-01-01 [7] LOG:  unrecognized configuration parameter "x" in file "/settings.conf" line 3\n'
            '2030-01-01 [7] FATAL:  configuration file "/settings.conf" contains errors\n'
        )
        with self.assertRaisesRegex(Refusal, '^spec.config: unrecognized configuration parameter "x"$'):
            settings.check()
