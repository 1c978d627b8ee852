import http.client

import api_server
import tolerance
from program import Failure, Refusal
from tests import ROOT
from tests.fakes import PODS, STATE, STORE, PodTest, Reply, pods, state

BAD_ANSWERS: list["Reply | Exception"] = [
    Reply({"kind": "Status"}, 403),
    Reply({"kind": "Status"}, 500),
    Reply({"items": []}, 302),
    Reply("<html>a proxy's page</html>"),
    http.client.IncompleteRead(b"{"),
    TimeoutError(),
]


class APIServerTest(PodTest):
    def test_peers_are_found_whatever_the_spacing_and_order(self) -> None:
        self.serve(PODS, pods("shop-0", "shop-1", "other-name"))
        self.assertEqual(api_server.peers(), ["shop-0", "other-name"])
        self.assertEqual(self.requests[0].headers["Authorization"], "Bearer token")

    def test_no_bad_answer_means_that_there_are_no_peers(self) -> None:
        for answer in (*BAD_ANSWERS, Reply({}, 404), pods(), pods("shop-2")):
            self.serve(PODS, answer)
            with self.subTest(answer), self.assertRaises(Failure):
                api_server.peers()

    def test_no_bad_answer_means_that_there_is_no_database(self) -> None:
        for answer in BAD_ANSWERS:
            self.serve(STATE, answer)
            with self.subTest(answer), self.assertRaises(Failure):
                api_server.has_database()

    def test_only_a_recorded_identifier_is_a_database(self) -> None:
        self.serve(STATE, Reply({}, 404), state(initialize=""), state({"initialize": "7"}), state(initialize="7"))
        self.assertEqual([api_server.has_database() for _ in range(4)], [False, False, False, True])

    def test_a_missing_token_is_refused(self) -> None:
        (ROOT / "account/token").unlink()
        with self.assertRaisesRegex(Refusal, "ServiceAccount's token"):
            api_server.peers()

    def test_an_edit_is_made_again_on_top_of_another_change(self) -> None:
        self.serve(STATE, state({"maximum_lag_on_failover": 5}), state({"maximum_lag_on_failover": 6}, version="2"))
        self.serve(STORE, Reply({}, 409), Reply({}))
        self.assertTrue(api_server.edit_config(tolerance.suspend))
        config = '{"maximum_lag_on_failover":0,"podwright_lag_tolerance":6}'
        self.assertEqual(self.sent(STORE)[1], {"metadata": {"annotations": {"config": config}, "resourceVersion": "2"}})

    def test_an_edit_that_changes_nothing_writes_nothing(self) -> None:
        self.serve(STATE, state({"maximum_lag_on_failover": 5}))
        self.assertEqual((api_server.edit_config(tolerance.resume), self.writes()), (False, []))

    def test_the_address_of_an_ended_pod_is_left_out(self) -> None:
        phases = {"Running": "10.0.0.1", "Pending": "10.0.0.2", "Succeeded": "10.0.0.3", "Failed": "10.0.0.4"}
        items = [{"status": {"phase": phase, "podIPs": [{"ip": ip}]}} for phase, ip in phases.items()]
        self.serve(
            "api GET pods?labelSelector=podwright.dev%2Fcluster%3Dshop&resourceVersion=0", Reply({"items": items})
        )
        self.assertEqual(api_server.own_addresses(), ["10.0.0.1", "10.0.0.2"])
