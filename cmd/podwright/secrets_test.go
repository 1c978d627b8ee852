package main

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podwright/podwright"
)

func TestSecretsAreListedOnceForAllClusters(t *testing.T) {
	text := shop(t) + "  tls: {secretName: wildcard}\n"
	var got []secret
	if err := json.Unmarshal([]byte(succeed(t, text+"---\n"+strings.Replace(text, "name: shop", "name: blog", 1), "secrets", "-", "-o", "json")), &got); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, s := range got {
		lines = append(lines, fmt.Sprint(s.Namespace, "/", s.Name, " ", s.Generated, s.Clusters))
	}
	want := []string{"store/shop-credentials true [shop]", "store/wildcard false [shop blog]", "store/blog-credentials true [blog]"}
	if diff := cmp.Diff(want, lines); diff != "" {
		t.Error(diff)
	}
}

func TestSecretScriptRunsInAShell(t *testing.T) {
	script := succeed(t, shop(t)+"  tls: {secretName: shop-tls}\n  pod: {envFrom: [{secretRef: {name: whole}}]}\n", "secrets", "-")
	// The function stands in for kubectl, and prints what that would be given.
	out, err := exec.Command("sh", "-ec", "kubectl() { echo \"$*\"; cat; }\n"+script).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	password := regexp.MustCompile(`(?m)^[-\w]+=([0-9a-f]{48})\n`)
	want := `--namespace store create secret generic shop-credentials --from-env-file=/dev/stdin
--namespace store create secret generic shop-tls --from-file=tls.crt=shop-tls/tls.crt --from-file=tls.key=shop-tls/tls.key
--namespace store create secret generic whole --from-file=whole/
`
	if diff := cmp.Diff(want, password.ReplaceAllString(string(out), "")); diff != "" {
		t.Error(diff)
	}
	var drawn []string
	for _, match := range password.FindAllStringSubmatch(string(out), -1) {
		drawn = append(drawn, match[1])
	}
	if slices.Sort(drawn); len(drawn) < 2 || len(slices.Compact(slices.Clone(drawn))) != len(drawn) {
		t.Errorf("want a different password for each key, got %v", drawn)
	}
}

func TestSecretScriptMakesACertificate(t *testing.T) {
	// The function stands in for kubectl, and keeps the files that it is given.
	const kubectl = `kubectl() { for word; do case $word in --from-file=*) cp "${word#*=}" . ;; esac; done; cat >/dev/null; }` + "\n"
	shell := exec.Command("sh", "-ec", kubectl+succeed(t, shop(t)+"  tls: {}\n", "secrets", "-"))
	temporary := t.TempDir()
	shell.Dir, shell.Env = t.TempDir(), append(os.Environ(), "TMPDIR="+temporary)
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	pair, err := tls.LoadX509KeyPair(shell.Dir+"/tls.crt", shell.Dir+"/tls.key")
	authority, readErr := os.ReadFile(shell.Dir + "/ca.crt")
	roots := x509.NewCertPool()
	if err != nil || readErr != nil || !roots.AppendCertsFromPEM(authority) {
		t.Fatal(err, readErr)
	}
	for name, valid := range map[string]bool{"shop-primary.store.svc": true, "shop-7.shop-peers.store.svc.cluster.local": true, "blog-primary": false} {
		if _, err := pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: name}); (err == nil) != valid {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("the keys are left in %v", left)
	}
}

func TestSecretScriptKeepsTextAsText(t *testing.T) {
	const text = "k$(touch marker)`touch marker`'\nEOF\ntouch marker\n"
	for _, need := range []podwright.Secret{{Name: text}, {Name: text, Keys: []string{text}}, {Name: "a", Keys: []string{text}, Generated: true}} {
		script := secretScript([]*secret{{Namespace: text, Secret: need, Clusters: []string{text}}})
		shell := exec.Command("sh", "-ec", "kubectl() { cat; }\n"+string(script))
		shell.Dir = t.TempDir()
		out, err := shell.CombinedOutput()
		if made, _ := os.ReadDir(shell.Dir); err != nil || len(made) > 0 {
			t.Errorf("%v, and made %v:\n%s\n%s", err, made, script, out)
		}
		if checkNames(need) == nil {
			t.Errorf("%q passes for a Secret", need.Name)
		}
	}
}

func TestShellWordsStayText(t *testing.T) {
	const text = "a b'$(echo c)`echo d`\"\\\n*"
	if out, err := exec.Command("sh", "-c", "printf %s "+shellWord(text)).Output(); err != nil || string(out) != text {
		t.Errorf("got %q, %v", out, err)
	}
}
