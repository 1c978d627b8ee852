//go:build api

// Package tutorial_test follows docs/tutorial-operator.md against an API server.
package tutorial_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Docker is left out, and Podwright's modules come from this checkout.
const before = `set -euo pipefail
trap 'kill $(jobs -p) 2>/dev/null || true; cat *.log' EXIT
export GOPROXY=file://$(go env GOMODCACHE)/cache/download GOSUMDB=off GOWORK=off
docker() { :; }
`

// No kubelet runs the Deployment, so the program runs here with the rights that the page gave it.
const after = `
cp "$KUBECONFIG" as-operator
kubectl config --kubeconfig=as-operator set-credentials operator --token="$(kubectl -n dbop create token dbop)"
kubectl config --kubeconfig=as-operator set-context --current --user=operator
kubectl delete pod shop-0
NAMESPACE=dbop KUBECONFIG=as-operator ./dbop 2>installed.log &
kubectl wait pod/shop-0 --for=create --timeout=2m
kubectl delete database shop --timeout=2m
kubectl get pvc data-shop-0
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheOperatorTutorial(t *testing.T) {
	checkout, err := filepath.Abs("../../..")
	must(t, err)
	page, err := os.ReadFile(checkout + "/docs/tutorial-operator.md")
	must(t, err)
	var script strings.Builder
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(page, -1) {
		script.Write(block[1])
	}
	const module = "github.com/podwright/podwright"
	fromCheckout := fmt.Sprintf(`go mod edit -replace "%[1]s=$CHECKOUT" -replace "%[1]s/driver=$CHECKOUT/driver" && go get %[1]s/driver@v0.0.0`, module)

	log.SetLogger(logr.Discard())
	server := &envtest.Environment{}
	_, err = server.Start()
	must(t, err)
	t.Cleanup(func() { must(t, server.Stop()) })
	kubeconfig := t.TempDir() + "/kubeconfig"
	must(t, os.WriteFile(kubeconfig, server.KubeConfig, 0o600))

	// Other settings for the image's program would compile every dependency once more.
	// The module cache may lack what only the tests of a dependency import, which `go mod tidy` looks for.
	commands := strings.NewReplacer("go get "+module+"/driver", fromCheckout, "CGO_ENABLED=0 GOOS=linux ", "", "go mod tidy", "go mod tidy -e").Replace(script.String())
	bash := exec.CommandContext(t.Context(), "bash", "-c", before+commands+after)
	bash.Dir, bash.Env = t.TempDir(), append(os.Environ(), "KUBECONFIG="+kubeconfig, "CHECKOUT="+checkout)
	output, err := bash.CombinedOutput()
	if err != nil || strings.Contains(string(output), "forbidden") {
		t.Fatalf("%v:\n%s", err, output)
	}
}
