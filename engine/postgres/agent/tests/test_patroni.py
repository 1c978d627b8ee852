import base64
import http.client
import ssl

import credentials
import patroni
from tests.fakes import PodTest, Reply


class PatroniTest(PodTest):
    def test_no_bad_answer_is_read_as_a_configuration(self) -> None:
        for answer in (Reply({}, 502), Reply("text"), http.client.BadStatusLine("")):
            self.serve("shop-0 GET /config", answer)
            with self.subTest(answer), self.assertRaises(OSError):
                patroni.Client("shop-0").config()

    def test_a_health_check_passes_only_on_a_success(self) -> None:
        self.serve("shop-1 GET /primary", Reply({"role": "primary"}, 503), TimeoutError(), Reply({}))
        self.assertEqual([patroni.Client().passes("/primary") for _ in range(3)], [False, False, True])

    def test_only_a_write_has_the_password_and_it_is_the_one_in_force(self) -> None:
        self.mount(PATRONI_RESTAPI_PASSWORD='a "quoted": \\')
        credentials.take()
        self.serve("shop-0 POST /restart", Reply("restarted"))
        self.assertEqual(patroni.Client("shop-0").request("POST", "/restart", {}), "restarted")
        patroni.Client("shop-0").passes("/leader")
        login = "Basic " + base64.b64encode(b'patroni:a "quoted": \\').decode()
        self.assertEqual([request.headers for request in self.requests], [{"Authorization": login}, {}])

    def test_the_leader_comes_from_the_first_member_that_knows_one(self) -> None:
        self.serve("shop-1 GET /patroni", Reply({}))
        self.serve("shop-2 GET /patroni", Reply({}))
        self.serve("shop-1 GET /cluster", Reply({"members": [{"name": "shop-1", "role": "sync_standby"}]}))
        with self.assertRaisesRegex(OSError, "none of the members"):
            patroni.find_leader(["shop-0", "shop-1"])
        self.serve("shop-2 GET /cluster", Reply({"members": [{"name": "shop-0", "role": "standby_leader"}]}))
        self.assertEqual(patroni.find_leader(["shop-0", "shop-1", "shop-2"])[0], "shop-0")

    def test_a_member_that_may_be_racing_for_the_lock_is_not_made_to_read_it_again(self) -> None:
        self.serve("shop-1 GET /patroni", Reply({"cluster_unlocked": True}))
        with self.assertRaisesRegex(OSError, "knows no primary"):
            patroni.Client().members()
        self.assertEqual(self.sent("shop-1 GET /cluster"), [])

    def test_a_patroni_that_does_not_answer_yet_gets_no_signal(self) -> None:
        with self.assertRaises(OSError):
            patroni.reload(7)
        self.kill.assert_not_called()

    def test_only_a_peer_with_the_clusters_own_authority_is_verified(self) -> None:
        self.patch("http.client.HTTPSConnection", lambda *_, context, **__: context)
        self.patch("ssl.SSLContext.load_verify_locations", lambda *_: None)

        def verifies(name: str) -> bool:
            context = patroni.Client(name).connect(1)
            assert isinstance(context, ssl.SSLContext)
            return context.check_hostname and context.verify_mode == ssl.CERT_REQUIRED

        self.set_env(PODWRIGHT_API_TLS="/podwright/tls")
        self.assertFalse(verifies("shop-0"))
        self.set_env(PODWRIGHT_OWN_AUTHORITY="ca.crt")
        self.assertEqual([verifies("shop-0"), verifies("")], [True, False])

    def test_a_standby_does_not_verify_its_source_with_its_own_authority(self) -> None:
        self.set_env(PODWRIGHT_OWN_AUTHORITY="ca.crt")
        self.assertEqual(patroni.verification(), {"sslmode": "verify-ca", "sslrootcert": "ca.crt"})
        self.set_env(PODWRIGHT_STANDBY="true")
        self.assertEqual(patroni.verification(), {})
