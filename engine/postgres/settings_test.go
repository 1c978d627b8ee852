package postgres_test

import (
	"encoding/json"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
)

type sharedFile struct {
	Synchronous bool `json:"synchronous_mode"`
	Strict      bool `json:"synchronous_mode_strict"`
	Standbys    int  `json:"synchronous_node_count"`
	PostgreSQL  struct {
		HBA        []string          `json:"pg_hba"`
		Parameters map[string]string `json:"parameters"`
	} `json:"postgresql"`
}

func shared(t *testing.T, cluster *model.Cluster, options postgres.Options) (file sharedFile) {
	t.Helper()
	if err := json.Unmarshal([]byte(mustEngine(t, cluster, options).LiveFiles["shared.json"]), &file); err != nil {
		t.Fatal(err)
	}
	return file
}

func configured(config map[string]string) *model.Cluster {
	cluster := shop()
	cluster.Spec.Config = config
	return cluster
}

func TestSettingsRefused(t *testing.T) {
	for _, test := range []struct{ name, value, remedy string }{
		{"port", "6432", "engine.postgres.port"},
		{"SSL", "on", "spec.tls"},
		{"synchronous_standby_names", "*", "engine.postgres.synchronous"},
		{"recovery_target_time", "now", "spec.restore.target"},
		{"include", "/etc/passwd", "directive"},
		{"podwright.revision", "1", "prefix"},
		{"fsync = off #", "1", "letters, digits"},
		{"", "1", "letters, digits"},
		{"application_name", "a'\nfsync = 'off", "one line"},
		{"application_name", "a\x00", "control"},
		{"max_connections", "24", "at least 25"},
		{"max_connections", "0100", "plain whole number"},
		{"max_connections", "1e3", "plain whole number"},
		{"max_wal_senders", "3", "at least 4"},
		{"wal_level", "minimal", "replica, logical"},
		{"wal_keep_size", "0", "16MB"},
		{"wal_keep_size", "1024kB", "16MB"},
		{"track_commit_timestamp", "maybe", "on, off"},
		{"synchronous_commit", "local", "undo"},
	} {
		t.Run(test.name+"="+test.value, func(t *testing.T) {
			requireFault(t, configured(map[string]string{test.name: test.value}), postgres.Options{Synchronous: &postgres.Synchronous{}},
				"spec.config["+test.name+"]", test.remedy)
		})
	}
	t.Run("two spellings of one name", func(t *testing.T) {
		requireFault(t, configured(map[string]string{"TimeZone": "UTC", "timezone": "CET"}), postgres.Options{}, "spec.config[timezone]", "TimeZone")
	})
	t.Run("more than an annotation holds", func(t *testing.T) {
		requireFault(t, configured(map[string]string{"a.b": strings.Repeat("x", 128<<10)}), postgres.Options{}, "spec.config", "128 KiB")
	})
}

func TestSettingsKeepTheirText(t *testing.T) {
	const text = `it's "$$" 100% \n # 店`
	cluster := configured(map[string]string{"Shop.Motto": text, "wal_keep_size": "1GB", "synchronous_commit": "off"})
	if got := shared(t, cluster, postgres.Options{}).PostgreSQL.Parameters["shop.motto"]; got != text {
		t.Errorf("Patroni gets %q", got)
	}
	const want = `shop.motto = 'it''s "$$" 100% \\n # 店'` + "\n"
	if got := mustEngine(t, cluster, postgres.Options{}).LiveFiles["settings.conf"]; !strings.Contains(got, want) {
		t.Errorf("%s is not in:\n%s", want, got)
	}
}

func TestSettingsBoundWALByItsVolume(t *testing.T) {
	for size, want := range map[string]string{
		"1Mi":  "32MB 32MB 32MB",
		"3Gi":  "1024MB 384MB 768MB",
		"3Ti":  "1048576MB 4096MB 1024MB",
		"1e30": "2147483647MB 4096MB 1024MB",
	} {
		cluster := shop()
		cluster.Spec.Volumes = append(cluster.Spec.Volumes, model.Volume{Name: "wal", Size: resource.MustParse(size)})
		p := shared(t, cluster, postgres.Options{}).PostgreSQL.Parameters
		if got := p["max_slot_wal_keep_size"] + " " + p["wal_keep_size"] + " " + p["max_wal_size"]; got != want {
			t.Errorf("on %s: got %s, want %s", size, got, want)
		}
	}
}
