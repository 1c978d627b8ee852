//go:build scripts

package scripts_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// mongoClient logs in as the application, and lets its driver find the primary.
const mongoClient = `const orders = new Mongo("mongodb://app:" + encodeURIComponent(process.env.APP_PASSWORD) +
	"@orders-0.peers,orders-1.peers,orders-2.peers/app?replicaSet=orders&w=majority&readConcernLevel=majority").getDB("app").orders;`

// mongoWriter prints the number of each write that a majority has acknowledged.
const mongoWriter = mongoClient + `
for (let n = 1; ; n++) {
	try { orders.insertOne({_id: n}); print("acknowledged " + n); } catch (error) { print(error.message); }
	sleep(200);
}`

type mongoCluster struct{ *operated }

func exampleFile(name string) (clusterfile.File, error) {
	data, err := os.ReadFile(filepath.Join("../../examples/mongodb", name))
	return clusterfile.File{Name: name, Data: data}, err
}

// shell runs JavaScript with a member's variables, and with the settings that the example gives mongosh.
func (m mongoCluster) shell(script string) *exec.Cmd {
	p := m.pods["orders-0"]
	home := openDir(m.T)
	settings, err := os.ReadFile(p.dir + "/run/.mongodb/mongosh/config")
	must(m.T, err)
	m.write(home+"/.mongodb/mongosh/config", string(settings))
	cmd := m.command(p, &p.Spec.Containers[0], "mongosh", "--nodb", "--norc", "--quiet", "--eval", script)
	cmd.Env, cmd.SysProcAttr.Credential = append(cmd.Env, "HOME="+home), nil
	return cmd
}

func (m mongoCluster) evaluate(script string) string {
	m.Helper()
	output, err := combined(m.shell(script))
	if err != nil {
		m.Fatalf("%v: %s", err, output)
	}
	return output
}

func (m mongoCluster) acknowledged() (numbers []string) {
	text, err := os.ReadFile(m.dir + "/writer")
	must(m.T, err)
	for line := range strings.Lines(string(text)) {
		if number, is := strings.CutPrefix(line, "acknowledged "); is && strings.HasSuffix(number, "\n") {
			numbers = append(numbers, strings.TrimSpace(number))
		}
	}
	return numbers
}

func (m mongoCluster) stored() []string {
	return strings.Fields(m.evaluate(mongoClient + `print(orders.distinct("_id").join(" "))`))
}

func (m mongoCluster) requireStored(numbers []string) {
	m.Helper()
	stored := m.stored()
	if lost := slices.DeleteFunc(slices.Clone(numbers), func(n string) bool { return slices.Contains(stored, n) }); len(lost) > 0 {
		m.Fatalf("these acknowledged writes are lost: %v", lost)
	}
	m.Logf("all %d acknowledged writes are there", len(numbers))
}

// requireMembers holds MongoDB's own list of members to the spec.
func (m mongoCluster) requireMembers() {
	m.Helper()
	var want []string
	for member := range *m.cluster.Spec.Members {
		want = append(want, naming.Member(m.cluster.Name, member)+".peers:27017")
	}
	if got := m.evaluate(mongoClient + `print(orders.getDB().hello().hosts.sort().join(" "))`); got != strings.Join(want, " ") {
		m.Fatalf("the set has the members %s, want %s", got, want)
	}
}

// step settles, sees that writes go on, and that none is lost.
func (m mongoCluster) step(what string) {
	m.Helper()
	m.settle(what, nil)
	before := len(m.acknowledged())
	m.settle("more writes", func() bool { return len(m.acknowledged()) > before+5 })
	m.requireStored(m.acknowledged())
	m.requireMembers()
}

// TestMongoDB takes the example through its life, as plans decide, while a client writes.
func TestMongoDB(t *testing.T) {
	need(t, "them with .ci/run tools", "mongod", "mongosh", "mongodump", "mongorestore")
	file, err := exampleFile("cluster.yaml")
	must(t, err)
	file.ReadEngine = exampleFile
	documents, err := clusterfile.Load(file)
	must(t, err)
	cluster := documents[0].Cluster
	m := mongoCluster{operate(newNode(t, startAPIServer(t), cluster, func(c *model.Cluster) (model.Engine, error) { return c.Engine, nil }))}
	m.setPassword("app-password", `it's "é" $(HOME) @/:`)
	m.settle("three members and a backup", nil)
	if output, _ := combined(m.shell(`new Mongo("mongodb://primary").getDB("app").orders.findOne()`)); !strings.Contains(output, "requires authentication") {
		t.Fatalf("a client with no password got %q", output)
	}

	log, err := os.Create(m.dir + "/writer")
	must(t, err)
	writer := m.shell(mongoWriter)
	writer.Stdout, writer.Stderr = log, log
	must(t, writer.Start())
	stopWriter := func() { _, _ = syscall.Kill(-writer.Process.Pid, syscall.SIGKILL), writer.Wait() }
	t.Cleanup(func() {
		if writer.ProcessState == nil {
			stopWriter()
		}
	})
	m.step("the first writes")

	for _, members := range []int32{5, 3} {
		cluster.Spec.Members = &members
		m.step(fmt.Sprint(members, " members"))
	}

	former := m.result.Primary
	cluster.Spec.Config["slowms"] = "250"
	m.step("a rollout")
	if m.result.Primary == former || !strings.Contains(m.logOf(former), "replSetStepDown") {
		t.Errorf("%s did not step down before it restarted", former)
	}

	former = m.result.Primary
	m.killNode(former)
	m.awaitOnlyEndpoint(former)
	must(t, m.kube.Delete(t.Context(), m.pods[former].Pod))
	m.step("a killed primary to return")

	backedUp := m.acknowledged()
	cluster.Spec.Backup.RequestID = "1"
	m.step("a backup")
	stopWriter()
	last := m.acknowledged()[len(m.acknowledged())-1]
	m.evaluate(mongoClient + `orders.deleteMany({_id: {$lt: 10}})`)
	cluster.Spec.Restore = &model.Restore{Enabled: true, ID: 1}
	m.settle("a restore", nil)
	m.requireStored(backedUp)
	m.requireMembers()
	if slices.Contains(m.stored(), last) {
		t.Errorf("write %s is from after the backup", last)
	}
}

func TestMongoDBsAgentLeavesNoRoleBehind(t *testing.T) {
	need(t, "it with .ci/run tools", "mongosh")
	file, err := exampleFile("cluster.yaml")
	must(t, err)
	file.ReadEngine = exampleFile
	documents, err := clusterfile.Load(file)
	must(t, err)
	n, scripts := &node{T: t, dir: t.TempDir()}, documents[0].Cluster.Engine.Scripts
	// This stands in for a server that is a secondary.
	scripts["lib.js"] = `const env = process.env, connectTo = () => ({hello: () => ({setName: "orders", secondary: true})});`
	for name, text := range scripts {
		n.write(n.dir+"/"+name, strings.ReplaceAll(text, "/tmp/mongodb", n.dir))
	}
	agent := exec.CommandContext(t.Context(), n.dir+"/run.sh", "agent.js")
	agent.Env = []string{"PATH=" + os.Getenv("PATH"), "MEMBER_PASSWORD=unused"}
	must(t, agent.Start())
	role := func() (string, error) {
		text, err := os.ReadFile(n.dir + "/role")
		return string(text), err
	}
	n.await("a role", role, "replica")
	must(t, agent.Process.Signal(syscall.SIGTERM))
	must(t, agent.Wait())
	if left, err := role(); left != "\n" {
		t.Errorf("the file holds %q: %v", left, err)
	}
}
