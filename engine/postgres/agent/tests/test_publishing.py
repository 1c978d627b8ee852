import copy
import json

import member
import publishing
from patroni import Config
from program import Refusal
from tests.fakes import PODS, SHARED, STATE, STORE, Exit, PodTest, Reply, pods, state

CREATE = "api POST configmaps"


def stored(config: object, **metadata: object) -> object:
    return {"metadata": {"annotations": {"config": json.dumps(config, separators=(",", ":"))}, **metadata}}


def having(**parameters: str) -> Config:
    config = copy.deepcopy(SHARED)
    config["postgresql"]["parameters"].update(parameters)
    return config


class PublishingTest(PodTest):
    def test_the_first_member_creates_the_configuration(self) -> None:
        self.serve(STATE, Reply({}, 404))
        self.serve(CREATE, Reply({}, 201))
        publishing.publish_config()
        labels = {
            "podwright.dev/cluster": "shop",
            "podwright.dev/component": "member",
            "podwright.dev/scope": "shop-ha",
        }
        self.assertEqual(self.sent(CREATE), [stored(SHARED, name="shop-ha-config", labels=labels)])

    def test_publishing_loses_no_suspension_that_was_stored_meanwhile(self) -> None:
        suspension = {"maximum_lag_on_failover": 0, "podwright_lag_tolerance": 1000}
        self.serve(STATE, Reply({}, 404), Reply({}, 404), state({"ttl": 5}), state(suspension, version="2"))
        self.serve(CREATE, Reply({}, 409))
        self.serve(STORE, Reply({}, 409), Reply({}))
        publishing.publish_config()
        wanted = [stored(SHARED, resourceVersion="1"), stored({**SHARED, **suspension}, resourceVersion="2")]
        self.assertEqual(self.sent(STORE), wanted)

    def test_a_wrong_setting_stops_only_a_new_cluster(self) -> None:
        self.outputs["postgres -C"] = Exit("misspelt")
        self.serve(STATE, state({"ttl": 5}), Reply({}, 404))
        publishing.publish_config()
        self.assertIn("keeping the settings in force, since spec.config: misspelt", self.log.getvalue())
        with self.assertRaisesRegex(Refusal, "spec.config: misspelt"):
            publishing.publish_config()
        self.assertEqual(self.writes(), [])

    def test_a_member_that_starts_locks_nobody_out(self) -> None:
        config = having()
        config["postgresql"]["pg_hba"] = ["hostssl all postgres all scram-sha-256"]
        self.render(config)
        self.serve(STATE, state(SHARED))
        self.serve(PODS, pods("shop-0", "shop-1"))
        self.serve("shop-0 GET /patroni", Reply({}))
        self.serve("shop-0 GET /cluster", Reply({"members": [{"name": "shop-0", "host": "ip", "port": 1}]}))
        self.outputs["SHOW ssl"] = "off"
        publishing.publish_config()
        self.assertIn("since requiring TLS now would lock every client out", self.log.getvalue())
        self.assertEqual(self.writes(), [])

    def test_what_needs_a_server_to_vet_it_is_withheld(self) -> None:
        config = having(shared_preload_libraries="new")
        config["slots"] = {name: {"type": "logical", "database": "app", "plugin": "p"} for name in ("exists", "fresh")}
        self.render(config)
        (member.DATA / "pg_replslot/exists").mkdir(parents=True)
        (member.DATA / "postgresql.conf").write_text("shared_preload_libraries='a, b'\n#shared_preload_libraries=c")
        self.outputs["shared_preload_libraries=b"] = Exit('FATAL: could not access file "b"')
        wanted = having(shared_preload_libraries="a,new", wal_level="logical", **{"podwright.revision": "abc_withheld"})
        wanted["slots"] = {"fresh": config["slots"]["fresh"]}
        self.assertEqual(publishing.without_risks(having(wal_level="logical")), wanted)
        self.assertEqual(publishing.WITHHELD.read_text(), "restart")
