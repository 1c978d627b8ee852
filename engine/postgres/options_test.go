package postgres_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/engine/postgres"
)

func TestOptionsRefused(t *testing.T) {
	tests := map[string]struct {
		options      postgres.Options
		path, remedy string
	}{
		"a privileged port":      {postgres.Options{Port: 443}, "port", "1024"},
		"Patroni's port":         {postgres.Options{Port: 8008}, "port", "Patroni's"},
		"no port at all":         {postgres.Options{Port: 70000}, "port", "65535"},
		"a negative lag":         {postgres.Options{MaxFailoverLag: ptr.To(resource.MustParse("-1"))}, "maxFailoverLag", "from 0"},
		"a lag beyond 64 bits":   {postgres.Options{MaxFailoverLag: ptr.To(resource.MustParse("1e30"))}, "maxFailoverLag", "from 0"},
		"negative standbys":      {postgres.Options{Synchronous: &postgres.Synchronous{Standbys: -1}}, "synchronous.standbys", "1 or more"},
		"too many standbys":      {postgres.Options{Synchronous: &postgres.Synchronous{Standbys: 3}}, "synchronous.standbys", "spec.members"},
		"64 bytes in 32 letters": {postgres.Options{Database: strings.Repeat("é", 32)}, "database", "63 bytes"},
		"a template's name":      {postgres.Options{Database: "template1"}, "database", "reserved"},
		"a name of two lines":    {postgres.Options{Database: "a\nb"}, "database", "one line"},
		"a name in Latin-1":      {postgres.Options{Owner: "caf\xe9"}, "owner", "UTF-8"},
		"the superuser as owner": {postgres.Options{Owner: "postgres"}, "owner", "reserved"},
		"an inherited bad owner": {postgres.Options{Database: "pg_shop"}, "owner", "pg_"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { requireFault(t, shop(), test.options, "engine.postgres."+test.path, test.remedy) })
	}
}

func TestOptionsSynchronousIsStrictUnlessAskedOtherwise(t *testing.T) {
	for _, available := range []bool{false, true} {
		got := shared(t, shop(), postgres.Options{Synchronous: &postgres.Synchronous{Standbys: 2, PreferAvailability: available}})
		if !got.Synchronous || got.Strict == available || got.Standbys != 2 {
			t.Errorf("with preferAvailability %t: %+v", available, got)
		}
	}
}

func TestOptionsNamesEscapeTheKubeletsExpansion(t *testing.T) {
	got := map[string]string{}
	for _, variable := range mustEngine(t, shop(), postgres.Options{Database: `$(POD_NAME) $$ '`}).Template.Spec.Containers[0].Env {
		got[variable.Name] = variable.Value
	}
	if want := `$$(POD_NAME) $$$$ '`; got["PODWRIGHT_DATABASE"] != want || got["PODWRIGHT_OWNER"] != want {
		t.Errorf("got %q and %q, want %q", got["PODWRIGHT_DATABASE"], got["PODWRIGHT_OWNER"], want)
	}
}
