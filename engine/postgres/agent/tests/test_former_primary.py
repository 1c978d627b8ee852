import json

import former_primary
import member
from tests.fakes import PODS, PodTest, Reply, state


class FormerPrimaryTest(PodTest):
    def test_only_the_holder_of_the_lock_takes_the_label_from_another(self) -> None:
        labels = {"role_label": "role", "leader_label_value": "master"}
        (member.RUN / "patroni/member.yaml").write_text(json.dumps({"kubernetes": labels}))
        roles = {"shop-0": "master", "shop-1": "master", "shop-2": "replica"}
        pods = [{"name": name, "resourceVersion": "5", "labels": {"role": role}} for name, role in roles.items()]
        self.serve(PODS, Reply({"items": [{"metadata": pod} for pod in pods]}))
        self.serve("api PATCH pods/shop-0", Reply({}))
        self.serve("api GET configmaps/shop-ha-leader", state(leader="shop-0"), state(leader="shop-1"))
        former_primary.remove_its_label()
        self.assertEqual(self.writes(), [])
        former_primary.remove_its_label()
        bodies = [request.body for request in self.requests if " PATCH " in request.route]
        self.assertEqual(bodies, [{"metadata": {"labels": {"role": None}, "resourceVersion": "5"}}])
