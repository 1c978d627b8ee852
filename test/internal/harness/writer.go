package harness

import (
	"crypto/rand"
	"fmt"
	"strings"
)

// Writer writes to a database from a Pod until it is stopped, and records what was acknowledged.
type Writer struct {
	env *Env
	pod string
	dir string
}

// writerLoop runs in the Pod on its own, so that no record depends on a connection from the test.
const writerLoop = `
mkdir "$1" && cd "$1" && : >acknowledged || exit
(
	round=0
	until [ -e stop ]; do
		round=$((round + 1))
		bash -c "$2" writer "${1##*/}-$round" "${@:3}" >>acknowledged || sleep 1
	done
	: >stopped
) </dev/null >errors 2>&1 &`

// StartWriter runs a bash script in a Pod again and again. The script gets a fresh prefix for keys,
// and then args. It must end within seconds, and print a line for each key that was acknowledged.
func (e *Env) StartWriter(pod, script string, args ...string) *Writer {
	e.T.Helper()
	w := &Writer{env: e, pod: pod, dir: "/tmp/" + rand.Text()[:8]}
	e.Run(pod, append([]string{"bash", "-c", writerLoop, "loop", w.dir, script}, args...)...)
	return w
}

// Acknowledged returns the keys that have been acknowledged so far.
func (w *Writer) Acknowledged() []string {
	w.env.T.Helper()
	return strings.Fields(w.env.Run(w.pod, "cat", w.dir+"/acknowledged"))
}

// AwaitMore waits until so many more writes have been acknowledged.
func (w *Writer) AwaitMore(count int) {
	w.env.T.Helper()
	goal := len(w.Acknowledged()) + count
	w.env.Await(fmt.Sprintf("%d more acknowledged writes", count), func() error {
		if have := len(w.Acknowledged()); have < goal {
			return fmt.Errorf("%d of %d; the last errors are:\n%s", have, goal, w.env.Run(w.pod, "tail", "-n5", w.dir+"/errors"))
		}
		return nil
	})
}

// Stop ends the writing, and returns every acknowledged key.
func (w *Writer) Stop() []string {
	w.env.T.Helper()
	w.env.Run(w.pod, "bash", "-c", `: >"$0/stop"; until [ -e "$0/stopped" ]; do sleep 1; done`, w.dir)
	return w.Acknowledged()
}

// RequireAll fails the test unless there are acknowledged keys, and all of them are among those found.
func (e *Env) RequireAll(acknowledged, found []string) {
	e.T.Helper()
	present := map[string]bool{}
	for _, key := range found {
		present[key] = true
	}
	var lost []string
	for _, key := range acknowledged {
		if !present[key] {
			lost = append(lost, key)
		}
	}
	if len(acknowledged) == 0 || len(lost) > 0 {
		e.T.Fatalf("%d of %d acknowledged writes are lost: %v", len(lost), len(acknowledged), lost)
	}
	e.T.Logf("all %d acknowledged writes are there", len(acknowledged))
}
