//go:build scripts

package scripts_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
)

const awkward = `'a "$$" \n %I :x; -- é 店 `

// putPassword writes a Secret that the members read through the API.
func (n *node) putPassword(name, password string) *model.SecretKey {
	secret := &corev1.Secret{ObjectMeta: n.meta(name), StringData: map[string]string{"password": password}}
	must(n.T, client.IgnoreNotFound(n.kube.Delete(n.Context(), secret)))
	must(n.T, n.kube.Create(n.Context(), secret))
	return &model.SecretKey{Name: name, Key: "password"}
}

// apply brings the members' Role, and the files of the Pods, up to date.
func (n *node) apply(pods ...string) {
	for _, obj := range n.render() {
		if role, ok := obj.(*rbacv1.Role); ok {
			must(n.T, n.kube.Update(n.Context(), role))
		}
	}
	n.sync(pods...)
}

// clientOf runs a client of PostgreSQL's. Only variables keep a name from being read as connection settings.
func clientOf(host, user, password, database string, words ...string) *exec.Cmd {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Env = []string{"PGHOST=" + host, "PGUSER=" + user, "PGPASSWORD=" + password, "PGDATABASE=" + database, "PGCLIENTENCODING=UTF8", "PGCONNECT_TIMEOUT=20"}
	return cmd
}

func askAs(host, user, password, database, sql string) func() (string, error) {
	return func() (string, error) {
		return combined(clientOf(host, user, password, database, "psql", "-XqAtw", "--command", sql))
	}
}

func (n *node) logOf(pod string) string {
	text, err := os.ReadFile(n.pods[pod].dir + "/log")
	must(n.T, err)
	return string(text)
}

func declarations(t *testing.T, config *rest.Config) {
	const role, database, schema = "r" + awkward, "host=d" + awkward, "s" + awkward
	// SASLprep changes this one.
	password := "ﬁrst\u00a0" + awkward
	n := newPatroniNode(t, config, 2)
	n.cluster.Spec.Config["log_statement"] = "all"
	o := n.options
	o.LogFormat = postgres.LogJSON
	o.Roles = []postgres.Role{{Name: role, Password: n.putPassword("login", password), InRoles: []string{"readers"}}, {Name: "readers"}}
	o.Databases = []postgres.Database{{Name: database, Owner: role, Schemas: []postgres.Schema{{Name: schema}}, Extensions: []string{"earthdistance"}}}
	o.InitDB = &postgres.InitDB{ICULocale: "sv", SQL: []string{
		"CREATE TABLE once (word text); GRANT SELECT ON once TO readers",
		"INSERT INTO once VALUES ($q$" + awkward + "\n\\quit $q$), ('z'), ('ä')",
	}}
	n.apply()
	n.start(0, 1)
	n.awaitCondition("Replicating", "True")
	n.awaitCondition("Declared", "True")
	asRole := func(member, database, sql string) func() (string, error) {
		return askAs(n.pods[member].ip, role, password, database, sql)
	}
	n.await("all that is declared", asRole("shop-0", database, `SELECT current_user, current_database(), nspname, earth() > 0
		FROM pg_namespace WHERE pg_get_userbyid(nspowner) = current_user`), role+"|"+database+"|"+schema+"|t")
	const once, rows = "SELECT string_agg(word, '|' ORDER BY word) || '.' FROM once", awkward + "\n\\quit |z|ä."
	n.await("the first SQL, sorted as in Swedish", asRole("shop-1", "app", once), rows)

	t.Log("a change made by hand is undone, and a changed Secret followed")
	secrets := "SELECT string_agg(rolpassword, ' ' ORDER BY oid) FROM pg_authid WHERE NOT rolsuper AND NOT rolreplication"
	n.query("shop-0", "ALTER ROLE readers LOGIN CREATEDB; GRANT pg_write_all_data TO readers; CREATE ROLE by_hand")
	password = "ﬁnal\u00a0" + awkward
	n.putPassword("login", password)
	n.await("the role to be as declared", n.asSuperuser("shop-0",
		"SELECT rolcanlogin, rolcreatedb, pg_has_role(oid, 'pg_write_all_data', 'member') FROM pg_roles WHERE rolname = 'readers'"), "f|f|f")
	n.await("the new password", asRole("shop-0", "app", once), rows)
	stored := n.query("shop-0", secrets)

	t.Log("a fault holds up nothing else, and nothing goes that is not marked")
	o.Roles = []postgres.Role{o.Roles[0], {Name: "late", Password: &model.SecretKey{Name: "late", Key: "password"}}, {Name: "by_hand", Drop: true}}
	o.Databases = []postgres.Database{{Name: "app", Extensions: []string{"absent", "pg_trgm"}, Schemas: []postgres.Schema{{Name: "public", Drop: true}}}}
	n.render()
	n.awaitCondition("Declared", "False Pending")
	n.apply("shop-0", "shop-1")
	for _, words := range []string{"secrets/late with 404", `cannot create extension "absent"`, `cannot drop schema "public"`} {
		n.awaitCondition("Declared", words)
	}
	const there = "SELECT to_regrole('readers') IS NULL, to_regrole('by_hand') IS NULL, similarity('a', 'a'), count(*) FROM pg_database"
	n.await("the rest", n.asSuperuser("shop-0", there), "f|t|1|5")

	t.Log("the next primary takes over, and sets no password again")
	o.Roles, o.Databases = o.Roles[:1], []postgres.Database{{Name: database, Drop: true}, {Name: "app", DropExtensions: []string{"pg_trgm"}}}
	n.apply("shop-1")
	if strings.Contains(n.logOf("shop-1"), "as declared:") {
		t.Error("the replica has acted on the declarations")
	}
	n.stop("shop-0", syscall.SIGTERM)
	n.awaitPrimary("shop-0")
	n.awaitCondition("Declared", "True")
	n.await("what is marked to go", n.asSuperuser("shop-1", "SELECT to_regproc('similarity') IS NULL, count(*) FROM pg_database"), "t|4")
	n.await("the first SQL not to have run again", asRole("shop-1", "app", once), rows)
	n.succeed(n.inMember("shop-1", "/podwright/files/on-role.sh", "on_role_change", "primary"))
	if now := n.query("shop-1", secrets); now != stored {
		t.Errorf("the stored secrets have changed from %s to %s", stored, now)
	}

	fromServer := 0
	for line := range strings.Lines(n.logOf("shop-0")) {
		var entry struct {
			Message  string
			Severity string `json:"error_severity"`
		}
		if err := json.Unmarshal([]byte(line), &entry); err != nil || strings.Contains(entry.Message, "ﬁ") {
			t.Fatalf("the log has a password, or a line that is not JSON: %v: %s", err, line)
		}
		if entry.Severity != "" {
			fromServer++
		}
	}
	if fromServer == 0 {
		t.Error("the log has none of the server's own lines")
	}
}

func generatedPasswords(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 1)
	logsIn := func(role, password string) {
		n.await(role+" to log in with "+password, n.login("shop-0", role, password, "SELECT 'in', pg_is_in_recovery()"), "in|f")
	}
	n.start(0)
	logsIn("postgres", n.password("superuser-password"))
	n.query("shop-0", "CREATE ROLE old LOGIN PASSWORD 'by hand'")
	n.options.Roles = []postgres.Role{{Name: "old"}, {Name: "web"}}
	n.options.Connections = []postgres.Connection{{Name: "old", Role: "old"}, {Name: "web", Role: "web"}}
	n.putPassword("shop.old-password", "generated")
	n.putPassword("shop.web-password", "generated")
	n.apply("shop-0")
	n.awaitCondition("Declared", `"old": it has another one`)
	logsIn("old", "by hand")
	logsIn("web", "generated")

	t.Log("a role that has had its generated password follows the Secret")
	n.putPassword("shop.web-password", "rotated")
	logsIn("web", "rotated")

	t.Log("the other gets it on request")
	n.options.Roles[0].GeneratePassword = true
	n.apply("shop-0")
	logsIn("old", "generated")
	n.awaitCondition("Declared", "True")
}

func failingFirstSQL(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 1)
	n.options.InitDB = &postgres.InitDB{Encoding: "LATIN1", SQL: []string{"CREATE TABLE once ()", "SELECT misspelt"}}
	n.start(0)
	if err := n.pods["shop-0"].containers["postgres"].Wait(); err == nil || !strings.Contains(n.logOf("shop-0"), `initdb.sql[1]: column "misspelt" does not exist`) {
		t.Fatalf("got %v, want the statement's fault", err)
	}
	n.options.InitDB.SQL[1] = "INSERT INTO once SELECT WHERE current_setting('default_text_search_config') ~ 'english'"
	n.sync("shop-0")
	n.launch(n.pods["shop-0"])
	n.await("the corrected SQL", n.asSuperuser("shop-0", "SELECT count(*), getdatabaseencoding() FROM once"), "1|LATIN1")

	t.Log("a password that could not log in is a fault, and a database's default role keeps no extension out")
	n.await("the promotion", n.asSuperuser("shop-0", "SELECT 'recovering', pg_is_in_recovery()"), "recovering|f")
	n.query("shop-0", "ALTER DATABASE app SET role = app")
	n.options.Roles = []postgres.Role{{Name: "web", Password: n.putPassword("login", "é")}}
	n.options.Databases = []postgres.Database{{Name: "app", Extensions: []string{"pg_buffercache"}}}
	n.apply("shop-0")
	n.awaitCondition("Declared", `"web" needs an ASCII name and password in LATIN1`)
	n.putPassword("login", "e")
	n.awaitCondition("Declared", "True")
}

func dropsOnce(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	n.options.Databases = []postgres.Database{{Name: "app", Schemas: []postgres.Schema{{Name: "public", Drop: true}}}}
	n.start(0, 1)
	n.awaitCondition("Replicating", "True")
	n.awaitCondition("Declared", "True")
	const there = "SELECT count(*), to_regrole('old'), to_regnamespace('public'), 'there' FROM pg_database WHERE datname = 'old'"
	create := func(primary string) {
		n.query(primary, "CREATE ROLE old")
		n.query(primary, "CREATE DATABASE old")
	}
	ask := func(drop bool) {
		n.options.Roles, n.options.Databases = []postgres.Role{{Name: "old", Drop: drop}}, []postgres.Database{{Name: "old", Drop: drop}}
		n.sync("shop-0", "shop-1")
		n.awaitCondition("Declared", "True")
	}
	create("shop-0")
	ask(true)
	n.await("all three to go", n.asSuperuser("shop-0", there), "0|||there")

	t.Log("what a user brings back stays, under the next primary too")
	create("shop-0")
	n.stop("shop-0", syscall.SIGTERM)
	n.awaitPrimary("shop-0")
	n.awaitCondition("Declared", `True DropUsed: database "old", role "old" stays`)

	t.Log("so does what the cluster finds when it starts on other data")
	n.stop("shop-1", syscall.SIGTERM)
	n.resetAgent()
	n.start(1)
	n.awaitCondition("Declared", "True DropUsed")
	n.await("both to stay", n.asSuperuser("shop-1", there), "1|old||there")

	t.Log("declaring it gives it to no other owner, and a new request drops it")
	ask(false)
	n.await("its owner", n.asSuperuser("shop-1", "SELECT datdba::regrole FROM pg_database WHERE datname = 'old'"), "postgres")
	ask(true)
	n.await("both to go", n.asSuperuser("shop-1", there), "0|||there")
}
