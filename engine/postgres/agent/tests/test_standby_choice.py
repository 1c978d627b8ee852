import json

import patroni
import standby_choice
from tests.fakes import PODS, PodTest, Reply

TAG = "api PATCH pods/shop-0"
PRIMARY: patroni.Status = {
    "replication": [
        {"application_name": "shop-0", "state": "streaming", "sync_state": "sync"},
        {"application_name": "shop-2", "state": "streaming", "sync_state": "async"},
    ]
}


class StandbyChoiceTest(PodTest):
    def follow(self, standby_is_ready: str, other_is_ready: str) -> None:
        items = [
            {
                "metadata": {"name": name, "resourceVersion": "4", "annotations": {"status": '{"state": "running"}'}},
                "status": {
                    "conditions": [{"type": "ContainersReady", "status": "True"}, {"type": "Ready", "status": ready}]
                },
            }
            for name, ready in {"shop-0": standby_is_ready, "shop-2": other_is_ready}.items()
        ]
        self.serve(PODS + "&resourceVersion=0", Reply({"items": items}))
        self.serve(TAG, Reply({}))
        standby_choice.follow(PRIMARY)

    def test_a_standby_with_a_silent_kubelet_is_passed_over_only_for_a_ready_replica(self) -> None:
        self.follow("True", "True")
        self.follow("False", "False")
        self.assertEqual(self.writes(), [])
        self.follow("False", "True")
        status = json.dumps({"state": "running", "tags": {"nosync": True}})
        self.assertEqual(self.sent(TAG), [{"metadata": {"annotations": {"status": status}, "resourceVersion": "4"}}])
