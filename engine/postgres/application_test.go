package postgres_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

const reporting = `roles: [{name: reporting, password: {name: login, key: password}}]`

func optionsOf(t *testing.T, fields string) (options postgres.Options) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte("{"+fields+"}"), &options); err != nil {
		t.Fatal(err)
	}
	return options
}

func TestFaultsInWhatApplicationsGet(t *testing.T) {
	for _, test := range []struct{ fields, path, remedy string }{
		{`roles: [{name: postgres}]`, "roles[0].name", "reserved"},
		{`roles: [{name: podwright_monitor}]`, "roles[0].name", "reserved"},
		{`roles: [{name: a}, {name: a}]`, "roles[1].name", "once"},
		{`roles: [{name: ` + strings.Repeat("é", 32) + `}]`, "roles[0].name", "63 bytes"},
		{`roles: [{name: app, drop: true}]`, "roles[0]", "the owner"},
		{`roles: [{name: a, password: {name: ../pods, key: b}}]`, "roles[0].password.name", "Secret"},
		{`roles: [{name: a, attributes: ["login; DROP"]}]`, "roles[0].attributes[0]", "supported"},
		{`roles: [{name: a, drop: true}], databases: [{name: d, owner: a}]`, "databases[0].owner", "dropped"},
		{`databases: [{name: app, drop: true}]`, "databases[0].drop", "made again"},
		{`databases: [{name: template1, drop: true}]`, "databases[0].name", "reserved"},
		{`databases: [{name: d, extensions: [e], dropExtensions: [e]}]`, "databases[0].dropExtensions[0]", "once"},
		{`databases: [{name: d, schemas: [{name: ""}]}]`, "databases[0].schemas[0].name", "give a name"},
		{`initdb: {locale: "C\n--auth=trust"}`, "initdb.locale", "one line"},
		{`initdb: {sql: ["\0"]}`, "initdb.sql[0]", "NUL"},
		{`connections: [{name: a-b}]`, "connections[0].name", "letters and digits"},
		{`connections: [{name: a, role: postgres}]`, "connections[0].role", "one of engine.postgres.roles"},
		{`databases: [{name: d, drop: true}], connections: [{name: a, database: d}]`, "connections[0].database", "dropped"},
		{`roles: [{name: app, login: false}], connections: [{name: a}]`, "connections[0].role", "login: false"},
		{`pooler: {mode: "session\nauth_type = trust"}`, "pooler.mode", "supported"},
		{`pooler: {config: {auth_type: trust}}`, "pooler.config[auth_type]", "Podwright sets this"},
		{`pooler: {config: {"%include a": b}}`, "pooler.config[%include a]", "name a setting"},
		{`pooler: {config: {query_timeout: "1\nauth_type = trust"}}`, "pooler.config[query_timeout]", "one line"},
		{`slots: [{name: Orders}]`, "slots[0].name", "lower-case"},
		{`slots: [{name: a}, {name: a}]`, "slots[1].name", "its own name"},
		{`slots: [{name: shop_7}]`, "slots[0].name", "a member's own slot"},
		{`slots: [{name: a, plugin: ../b}]`, "slots[0].plugin", "output plugin"},
		{`databases: [{name: d, drop: true}], slots: [{name: a, database: d}]`, "slots[0].database", "dropped"},
		{`pooler: {instances: -1}`, "pooler.instances", "1 to 100"},
		{`metrics: {image: a b}`, "metrics.image", "without spaces"},
		{`metrics: {}, port: 9187`, "port", "exporter"},
		{`logFormat: json`, "logFormat", "supported"},
	} {
		requireFault(t, shop(), optionsOf(t, test.fields), "engine.postgres."+test.path, test.remedy)
	}
	cluster := shop()
	cluster.Spec.Config = map[string]string{"log_destination": "csvlog"}
	requireFault(t, cluster, postgres.Options{LogFormat: postgres.LogJSON}, "spec.config[log_destination]", "logFormat")
	cluster.Spec.Config = map[string]string{"wal_level": "replica"}
	requireFault(t, cluster, optionsOf(t, `slots: [{name: a}]`), "spec.config[wal_level]", "need logical")
	cluster = shop()
	cluster.Spec.Members = ptr.To[int32](1)
	requireFault(t, cluster, optionsOf(t, `pooler: {replicas: true}`), "engine.postgres.pooler.replicas", "no replica")
	requireFault(t, cluster, optionsOf(t, `connections: [{name: a, replicas: true}]`), "engine.postgres.connections[0].replicas", "no replica")
}

func TestDeclarationsAndThePoolRestartNobody(t *testing.T) {
	pods := func(fields string) []plan.Object {
		cluster := shop()
		cluster.Engine = mustEngine(t, cluster, optionsOf(t, fields))
		objects, err := podwright.Render(cluster, podwright.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return slices.DeleteFunc(objects, func(obj plan.Object) bool { return plan.RefOf(obj).Kind != "Pod" })
	}
	all := reporting + `, databases: [{name: d}], initdb: {locale: C, sql: [SELECT]}, connections: [{name: a}], pooler: {replicas: true}`
	if diff := cmp.Diff(pods(""), pods(all)); diff != "" {
		t.Error(diff)
	}
}

func TestAConnectionLeadsWhereItSays(t *testing.T) {
	for fields, service := range map[string]string{
		`connections: [{name: a}]`:                                           "shop-primary",
		`connections: [{name: a}], pooler: {}`:                               "shop-pool",
		`connections: [{name: a, direct: true}], pooler: {}`:                 "shop-primary",
		`connections: [{name: a, replicas: true}], pooler: {}`:               "shop-replicas",
		`connections: [{name: a, replicas: true}], pooler: {replicas: true}`: "shop-readpool",

		`connections: [{name: a}], pooler: {}, roles: [{name: app, attributes: [superuser]}]`: "shop-primary",
		`connections: [{name: a, database: pgbouncer}], pooler: {}`:                           "shop-primary",
		`connections: [{name: a}], pooler: {}, database: d, owner: pgbouncer`:                 "shop-primary",
	} {
		if host := mustEngine(t, shop(), optionsOf(t, fields)).Connections[0].Values["PGHOST"]; host != service+".store.svc.cluster.local" {
			t.Errorf("%s: got %s, want %s", fields, host, service)
		}
	}
	const name = `a/b?c#d@e:f "$$" %41 é`
	connection := mustEngine(t, shop(), postgres.Options{Database: name, Connections: []postgres.Connection{{Name: "a"}}}).Connections[0]
	if address, err := url.Parse(connection.URLs["DATABASE_URL"]); err != nil || address.User.Username() != name || address.Path != "/"+name {
		t.Errorf("got %v, %v", address, err)
	}
}

func TestATenantsRolesKeepToTheListedSecrets(t *testing.T) {
	for listed, allowed := range map[string]bool{"login": true, "other": false} {
		cluster := shop()
		cluster.Environment.Tenant = &model.Tenant{Secrets: []string{listed}}
		cluster.Engine = mustEngine(t, cluster, optionsOf(t, reporting+`, pooler: {}, metrics: {}`))
		if err := podwright.Validate(cluster); (err == nil) != allowed {
			t.Errorf("with %s listed: got %v", listed, err)
		}
	}
}
