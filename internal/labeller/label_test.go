//go:build unix

package labeller_test

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/podwright/podwright/internal/labeller"
)

type metadata struct {
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

// cluster runs the script for some ready Pods, against a stand-in for the API server. The test takes the timer's place.
type cluster struct {
	*testing.T
	server *httptest.Server
	dirs   map[string]string
	stops  map[string]func()
	turns  int
	// ended receives each time that a script states its facts, which is the last thing that it does before it waits.
	ended chan struct{}

	mutex    sync.Mutex
	pods     map[string]metadata
	requests int
}

func newCluster(t *testing.T) *cluster {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("this test needs curl")
	}
	c := &cluster{T: t, dirs: map[string]string{}, stops: map[string]func(){}, ended: make(chan struct{}, 1), pods: map[string]metadata{}}
	c.server = httptest.NewTLSServer(c)
	t.Cleanup(c.server.Close)
	return c
}

func (c *cluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	pod, exists := c.pods[path.Base(r.URL.Path)]
	var patch struct{ Metadata metadata }
	if r.Method == http.MethodPatch && json.NewDecoder(r.Body).Decode(&patch) != nil {
		c.Error("a patch is not JSON")
	}
	if _, isLast := patch.Metadata.Annotations["d/facts"]; isLast {
		c.ended <- struct{}{}
		return
	}
	c.requests++
	if !exists {
		http.NotFound(w, r)
		return
	}
	maps.Copy(pod.Labels, patch.Metadata.Labels)
	maps.Copy(pod.Annotations, patch.Metadata.Annotations)
	text, _ := json.Marshal(pod)
	_, _ = fmt.Fprintf(w, `{"metadata":%s,"status":{"conditions":[{"type":"Ready","status":"True"}]}}`, text)
}

func (c *cluster) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *cluster) write(pod, file, text string) {
	c.must(os.WriteFile(c.dirs[pod]+"/"+file, []byte(text), 0o700))
}

// add starts a Pod whose file of members has these names.
func (c *cluster) add(pod, role string, members ...string) {
	c.mutex.Lock()
	c.pods[pod] = metadata{map[string]string{"d/cluster": "c"}, map[string]string{}}
	c.mutex.Unlock()
	dir := c.TempDir()
	c.dirs[pod] = dir
	c.write(pod, "label.sh", strings.ReplaceAll(labeller.Script(labeller.LabelScript), labeller.TokenPath, dir))
	c.write(pod, labeller.Settings, "role_file="+dir+"/role primary_value=primary replica_value=replica\nsleep() { false; }\n")
	c.write(pod, "token", "token")
	c.write(pod, "ca.crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.server.Certificate().Raw})))
	c.write(pod, "role", role+"\n")
	c.list(pod, members...)
	c.start(pod)
}

func (c *cluster) list(pod string, members ...string) {
	c.write(pod, "members", strings.Join(members, "\n")+"\n")
}

// start runs a Pod's script, in place of any that runs.
func (c *cluster) start(pod string) {
	if stop := c.stops[pod]; stop != nil {
		stop()
	}
	host, port, _ := net.SplitHostPort(c.server.Listener.Addr().String())
	cmd := exec.Command("sh", c.dirs[pod]+"/label.sh")
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "POD_NAME=" + pod, "POD_NAMESPACE=n", "PODWRIGHT_CLUSTER=c", "PODWRIGHT_LABEL_DOMAIN=d",
		"KUBERNETES_SERVICE_HOST=" + host, "KUBERNETES_SERVICE_PORT=" + port}
	cmd.Stderr, cmd.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Setpgid: true}
	c.turn(pod, func() { c.must(cmd.Start()) })
	c.stops[pod] = sync.OnceFunc(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	})
	c.Cleanup(c.stops[pod])
}

// turn returns once the script has been round its loop.
func (c *cluster) turn(pod string, begin func()) {
	c.turns++
	c.write(pod, "fact.turn", fmt.Sprintln(c.turns))
	begin()
	select {
	case <-c.ended:
	case <-time.After(time.Minute):
		c.Fatalf("the script of %s does not finish its turn", pod)
	}
}

// tick lets ten seconds pass for each Pod in turn.
func (c *cluster) tick(pods ...string) {
	for _, pod := range pods {
		c.turn(pod, func() { c.write(pod, "wake", "10\n") })
	}
}

func (c *cluster) answer(pod string, roles ...string) {
	for _, role := range roles {
		c.write(pod, "role", role+"\n")
		c.tick(pod)
	}
}

func (c *cluster) wantPrimary(want string) {
	c.Helper()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for name, pod := range c.pods {
		if label := pod.Labels["d/role"]; (label == "primary") != (name == want) {
			c.Errorf("%s has the label %q, and %s should be the only primary", name, label, want)
		}
	}
}

// afterFailover returns a cluster in which c-0 has not noticed that c-1 took over.
func afterFailover(t *testing.T) *cluster {
	c := newCluster(t)
	c.add("c-0", "primary", "c-0", "c-1")
	c.add("c-1", "replica", "c-0", "c-1")
	c.answer("c-1", "primary")
	c.wantPrimary("c-1")
	return c
}

func TestAGapInAStalePrimarysAnswersIsNoElection(t *testing.T) {
	c := afterFailover(t)
	c.answer("c-0", "", "primary")
	c.wantPrimary("c-1")

	t.Log("the labeller restarts during the gap")
	c.answer("c-0", "")
	c.start("c-0")
	c.answer("c-0", "primary", "primary")
	c.wantPrimary("c-1")

	t.Log("it rejoins, and is elected")
	c.answer("c-0", "replica", "", "primary")
	c.tick("c-1")
	c.wantPrimary("c-0")
}

func TestTheRealPrimaryGetsItsLabelBackAfterAGap(t *testing.T) {
	c := afterFailover(t)
	c.answer("c-1", "")
	c.tick("c-0")
	c.answer("c-1", "primary")
	c.tick("c-0")
	c.wantPrimary("c-1")
}

func TestAFormerPrimarySeesASuccessorThatItsFileLacks(t *testing.T) {
	c := newCluster(t)
	c.add("c-0", "primary", "c-0")
	c.add("c-3", "primary", "c-0", "c-3")
	c.tick("c-0")
	c.wantPrimary("c-3")
}

func TestTheLaterElectionBreaksATie(t *testing.T) {
	c := newCluster(t)
	c.add("c-0", "primary", "c-0")
	// This one is beyond even the spare names, so c-0 labels itself again.
	c.add("c-40", "primary", "c-0", "c-40")
	c.tick("c-0")
	c.list("c-0", "c-0", "c-40")
	c.tick("c-0", "c-40", "c-0")
	c.wantPrimary("c-40")
}

func TestAPrimaryThatIsScaledAwayLosesItsLabel(t *testing.T) {
	c := newCluster(t)
	c.add("c-4", "primary", "c-0", "c-4")
	c.add("c-0", "replica", "c-0")
	c.answer("c-0", "primary")
	c.wantPrimary("c-0")
}

func TestAnIdleLabellerReadsEachMemberOnce(t *testing.T) {
	c := afterFailover(t)
	count := func() int {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		return c.requests
	}
	before := count()
	c.tick("c-0", "c-1")
	if got := count() - before; got != 4 {
		t.Errorf("two labellers made %d requests, want 4", got)
	}
}
