//go:build scripts

package scripts_test

import (
	"crypto/tls"
	"encoding/base64"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/util/cert"
)

const accessKey, secretKey = "test-access", "test-secret"

// repository turns SUFFIX=value into the variables of a cluster's own repository.
func repository(settings ...string) []string {
	for i := range settings {
		settings[i] = "PODWRIGHT_REPOSITORY_" + settings[i]
	}
	return settings
}

func freeAddress(t *testing.T) *url.URL {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())
	return &url.URL{Scheme: "http", Host: free.Addr().String()}
}

// serve runs a store until the test ends, and waits until a request for ready gets the status.
func serve(t *testing.T, ready *url.URL, status int, env []string, program string, arguments ...string) {
	server := exec.CommandContext(t.Context(), program, arguments...)
	server.Dir = t.TempDir()
	server.Env = append(env, "HOME="+server.Dir, "PATH="+os.Getenv("PATH"))
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if response, err := http.Get(ready.String()); err == nil && response.Body.Close() == nil && response.StatusCode == status {
			return
		}
	}
	t.Fatalf("%s did not start", program)
}

func proxyTo(plain *url.URL) *httputil.ReverseProxy {
	proxy := httputil.NewSingleHostReverseProxy(plain)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	return proxy
}

// behindTLS serves a store on loopback, and returns its host and the file of its authority.
func behindTLS(t *testing.T, store http.Handler) (host, authority string) {
	front := httptest.NewUnstartedServer(store)
	front.Config.ErrorLog = log.New(io.Discard, "", 0)
	// pgBackRest takes a name from a certificate, and no address.
	certificate, key, err := cert.GenerateSelfSignedCertKey("localhost", nil, nil)
	must(t, err)
	pair, err := tls.X509KeyPair(certificate, key)
	must(t, err)
	front.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	front.StartTLS()
	t.Cleanup(front.Close)
	authority = filepath.Join(openDir(t), "ca.crt")
	must(t, os.WriteFile(authority, certificate, 0o644))
	return strings.Replace(front.Listener.Addr().String(), "127.0.0.1", "localhost", 1), authority
}

// faulty lets a scenario write "hang", "delay" or "refuse" to a file, and then a part of the paths that are to get that.
func faulty(file string, store http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		current := func() string {
			text, _ := os.ReadFile(file) // Without the file, there is no fault.
			if fault, part, ok := strings.Cut(strings.TrimSpace(string(text)), " "); ok && strings.Contains(r.URL.Path+" /"+r.URL.Query().Get("prefix"), part) {
				return fault
			}
			return ""
		}
		switch current() {
		case "refuse":
			w.WriteHeader(http.StatusForbidden)
			return
		case "delay":
			time.Sleep(4 * time.Second)
		}
		for current() == "hang" && r.Context().Err() == nil {
			time.Sleep(100 * time.Millisecond)
		}
		store.ServeHTTP(w, r)
	})
}

// startS3 starts MinIO, and returns the variables of a repository in it.
func startS3(t *testing.T) []string {
	need(t, "minio-server from conda-forge", "minio")
	data, plain := t.TempDir(), freeAddress(t)
	must(t, os.Mkdir(filepath.Join(data, "backups"), 0o755))
	serve(t, plain.JoinPath("minio/health/cluster"), http.StatusOK,
		[]string{"MINIO_ROOT_USER=" + accessKey, "MINIO_ROOT_PASSWORD=" + secretKey, "MINIO_UPDATE=off", "MINIO_BROWSER=off",
			"MINIO_KMS_SECRET_KEY=backups:" + base64.StdEncoding.EncodeToString(make([]byte, 32))},
		"minio", "server", "--address", plain.Host, data)
	fault := filepath.Join(openDir(t), "fault")
	host, authority := behindTLS(t, faulty(fault, proxyTo(plain)))
	t.Cleanup(func() { _ = os.Remove(fault) })
	return append(repository("TYPE=s3", "ENDPOINT="+host, "REGION=us-east-1", "BUCKET=backups", "PATH=/test", "PATH_STYLE=true",
		"ACCESS_KEY="+accessKey, "SECRET_KEY="+secretKey, "CA_FILE="+authority), "STORE_FAULT="+fault, "PLAIN_STORE="+plain.String())
}

// plainHost returns where the store of startS3 answers without TLS.
func plainHost(env []string) string {
	const prefix = "PLAIN_STORE=http://"
	return strings.TrimPrefix(env[slices.IndexFunc(env, func(v string) bool { return strings.HasPrefix(v, prefix) })], prefix)
}
