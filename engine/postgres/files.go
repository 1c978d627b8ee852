package postgres

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/invalid"
)

const (
	// localFile is what Patroni reads at start.
	localFile = "patroni.json"
	// restartFile makes a change to a setting that needs a restart roll the members.
	restartFile = "restart.conf"
	// sharedFile is the configuration that Patroni keeps in Kubernetes for all members.
	sharedFile = "shared.json"
	// settingsFile has sharedFile's settings in PostgreSQL's syntax, for PostgreSQL to check.
	settingsFile = "settings.conf"

	// revisionSetting lets the reconfigure task ask a server which configuration it has loaded.
	revisionSetting = "podwright.revision"

	// maxShared leaves room for the timeline history in the 256 KiB of an object's annotations.
	maxShared = 128 << 10
)

// localConfig has no bootstrap section, so Patroni never creates a database: start.sh decides that.
type localConfig struct {
	Kubernetes kubernetesConfig `json:"kubernetes"`
	PostgreSQL localPostgreSQL  `json:"postgresql"`
	RestAPI    restAPIConfig    `json:"restapi"`
	Watchdog   watchdogConfig   `json:"watchdog"`
	Ctl        *ctlConfig       `json:"ctl,omitempty"`
}

type ctlConfig struct {
	Insecure bool   `json:"insecure"`
	CACert   string `json:"cacert"`
}

type kubernetesConfig struct {
	Labels                  map[string]string `json:"labels"`
	ScopeLabel              string            `json:"scope_label"`
	RoleLabel               string            `json:"role_label"`
	LeaderLabelValue        string            `json:"leader_label_value"`
	StandbyLeaderLabelValue string            `json:"standby_leader_label_value"`
	UseEndpoints            bool              `json:"use_endpoints"`
	Ports                   []endpointPort    `json:"ports"`
}

type endpointPort struct {
	Name string `json:"name"`
	Port int32  `json:"port"`
}

type localPostgreSQL struct {
	Listen               string            `json:"listen"`
	DataDir              string            `json:"data_dir"`
	PGPass               string            `json:"pgpass"`
	UseUnixSocket        bool              `json:"use_unix_socket"`
	UseUnixSocketRepl    bool              `json:"use_unix_socket_repl"`
	Authentication       map[string]login  `json:"authentication"`
	Callbacks            map[string]string `json:"callbacks"`
	CreateReplicaMethods []string          `json:"create_replica_methods"`
	Copy                 replicaMethod     `json:"copy"`
	Ident                []string          `json:"pg_ident"`
	Recovery             map[string]string `json:"recovery_conf,omitempty"`
	Parameters           map[string]string `json:"parameters"`
}

type login struct {
	Username    string `json:"username"`
	SSLMode     string `json:"sslmode,omitempty"`
	SSLRootCert string `json:"sslrootcert,omitempty"`
}

type replicaMethod struct {
	Command string `json:"command"`
}

type restAPIConfig struct {
	Listen         string `json:"listen"`
	Authentication login  `json:"authentication"`
	CertFile       string `json:"certfile,omitempty"`
	KeyFile        string `json:"keyfile,omitempty"`
}

type watchdogConfig struct {
	Mode string `json:"mode"`
}

type sharedConfig struct {
	TTL                  int32  `json:"ttl"`
	LoopWait             int32  `json:"loop_wait"`
	RetryTimeout         int32  `json:"retry_timeout"`
	PrimaryStartTimeout  *int32 `json:"primary_start_timeout,omitempty"`
	MaximumLagOnFailover int64  `json:"maximum_lag_on_failover"`
	CheckTimeline        bool   `json:"check_timeline"`
	FailsafeMode         bool   `json:"failsafe_mode"`
	synchronousConfig
	Slots      map[string]patroniSlot `json:"slots,omitzero"`
	PostgreSQL sharedPostgreSQL       `json:"postgresql"`
}

type sharedPostgreSQL struct {
	UseSlots    bool              `json:"use_slots"`
	UsePGRewind bool              `json:"use_pg_rewind"`
	HBA         []string          `json:"pg_hba"`
	Parameters  map[string]string `json:"parameters"`
}

func (b *builder) addFiles(settings map[string]string) error {
	restart := maps.Clone(settings)
	maps.DeleteFunc(restart, func(name, _ string) bool { return !needsRestart(name) })

	shared := b.sharedConfig(settings)
	unmarked, unmarkedErr := json.Marshal(shared)
	settings[revisionSetting] = hash.Strings(string(unmarked)).Hex()
	// The scripts rely on this one being a single line.
	sharedText, sharedErr := json.Marshal(shared)
	localText, localErr := json.MarshalIndent(b.localConfig(), "", "  ")
	if len(sharedText) > maxShared {
		return invalid.Error(field.ErrorList{field.Forbidden(configPath, "the settings and HBA lines together may take 128 KiB, since Patroni keeps them in an annotation")})
	}
	b.engine.Files = map[string]string{localFile: string(localText) + "\n", restartFile: conf(restart)}
	b.engine.LiveFiles = map[string]string{sharedFile: string(sharedText) + "\n", settingsFile: conf(settings)}
	return errors.Join(unmarkedErr, sharedErr, localErr)
}

func (b *builder) localConfig() localConfig {
	// These follow the Pod's own mounts, so they cannot be shared while a rollout is under way.
	parameters := map[string]string{"unix_socket_directories": runDir, "ssl": "off"}
	if b.hasTLS() {
		parameters["ssl"] = "on"
		parameters["ssl_cert_file"] = tlsDir + "/tls.crt"
		parameters["ssl_key_file"] = tlsDir + "/tls.key"
	}
	maps.Copy(parameters, b.logSettings())
	keys := b.keys()
	config := localConfig{
		Kubernetes: kubernetesConfig{
			Labels:                  keys.MemberSelector(b.cluster.Name),
			ScopeLabel:              b.scopeLabel(),
			RoleLabel:               keys.Role,
			LeaderLabelValue:        primaryRole,
			StandbyLeaderLabelValue: primaryRole,
			UseEndpoints:            b.options.UseEndpoints,
			Ports:                   []endpointPort{{Name: portName, Port: b.options.Port}},
		},
		PostgreSQL: localPostgreSQL{
			Listen:               "*:" + strconv.Itoa(int(b.options.Port)),
			DataDir:              b.dataDir(),
			PGPass:               passFile,
			UseUnixSocket:        true,
			UseUnixSocketRepl:    true,
			Authentication:       map[string]login{"superuser": b.loginAs(superuser), "replication": b.loginAs(replicator)},
			Callbacks:            map[string]string{"on_start": filesDir + "/on-role.sh", "on_role_change": filesDir + "/on-role.sh"},
			CreateReplicaMethods: []string{"copy"},
			Copy:                 replicaMethod{Command: filesDir + "/copy.sh"},
			Ident:                []string{localMap + " " + superuser + " " + replicator},
			Recovery:             b.recoveryConfig(),
			Parameters:           parameters,
		},
		RestAPI:  restAPIConfig{Listen: "*:" + strconv.Itoa(apiPort), Authentication: login{Username: "patroni"}},
		Watchdog: watchdogConfig{Mode: "off"},
	}
	if b.alwaysTLS() {
		config.RestAPI.CertFile, config.RestAPI.KeyFile = b.apiTLSDir()+"/tls.crt", b.apiTLSDir()+"/tls.key"
		// Members are reached by their addresses, which no certificate names. Patroni 3.0 still checks the authority.
		config.Ctl = &ctlConfig{Insecure: true, CACert: b.apiTLSDir() + "/ca.crt"}
	}
	return config
}

// loginAs checks the authority and not the name, since members reach each other by address.
func (b *builder) loginAs(role string) login {
	if !b.trustsIssuer() {
		return login{Username: role}
	}
	return login{Username: role, SSLMode: "verify-ca", SSLRootCert: tlsDir + "/ca.crt"}
}

func (b *builder) sharedConfig(settings map[string]string) sharedConfig {
	timings := b.options.Timings
	return sharedConfig{
		TTL: timings.TTLSeconds, LoopWait: timings.LoopWaitSeconds, RetryTimeout: timings.RetryTimeoutSeconds,
		PrimaryStartTimeout:  timings.PrimaryStartTimeoutSeconds,
		MaximumLagOnFailover: b.options.MaxFailoverLag.Value(),
		// A member that missed a failover must not win the next one.
		CheckTimeline: true,
		// An outage of the API server does not stop a primary that all members can see.
		FailsafeMode:      true,
		synchronousConfig: b.options.synchronousConfig(),
		Slots:             b.patroniSlots(settings),
		PostgreSQL:        sharedPostgreSQL{UseSlots: true, UsePGRewind: true, HBA: b.hba(), Parameters: settings},
	}
}

var confEscaper = strings.NewReplacer(`'`, `''`, `\`, `\\`)

// conf writes settings in the syntax of postgresql.conf.
func conf(settings map[string]string) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		text.WriteString(name + " = '" + confEscaper.Replace(settings[name]) + "'\n")
	}
	return text.String()
}
