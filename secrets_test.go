package podwright_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/podwright/podwright"
)

func TestSecretsListsThoseOfEveryPod(t *testing.T) {
	cluster := edited(t, `
pod:
  {imagePullSecrets: [{name: pull}], volumes: [{name: x, projected: {sources: [
    {secret: {name: projected, items: [{key: a, path: a}]}}, {secret: {name: optional, optional: true}}]}}]},
sidecars: [{container: {name: x, image: x}, tasks: [{name: restore, env: [{name: A, valueFrom: {secretKeyRef: {name: task, key: b}}}]}]}],
overlays: [{target: {kind: Pod, name: shop-2}, operations: [{op: add, path: /spec/imagePullSecrets/-, value: {name: one-member}}]}]`, "null")
	secrets, err := podwright.Secrets(cluster)
	want := "[{one-member [] false []} {projected [a] false []} {pull [] false []} {shop-credentials [password] true []} {shop-s3 [access-key secret-key] false []} {task [b] false []}]"
	if got := fmt.Sprint(secrets); err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestSecretsListsThoseOfTheSecondRepository(t *testing.T) {
	secrets, err := podwright.Secrets(edited(t, secondIn(`secretName: spare, caSecretName: spare}, encryptionKey: {name: spare, key: passphrase}`), "null"))
	if got, want := fmt.Sprint(secrets), "{spare [access-key ca.crt passphrase secret-key] false []}"; err != nil || !strings.Contains(got, want) {
		t.Errorf("got %s, %v; want %s among them", got, err, want)
	}
}
