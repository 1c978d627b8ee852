//go:build scripts

package scripts_test

import (
	"encoding/base64"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
)

var (
	seeds    = flag.Int("seeds", 1, "how many random runs of writes, backups, failovers and restores to make with each tool")
	thorough = flag.Bool("thorough", false, "run every scenario with barman-cloud too, which takes a second for each file")
)

// runArchive runs a scenario of testdata with the helpers of members.sh. The variables name its repository.
func runArchive(t *testing.T, scenario string, options postgres.Options, env ...string) {
	need(t, "PostgreSQL 15 or later and libnss-wrapper, and put PostgreSQL's own bin directory on PATH", "postgres", "pg_ctl", "initdb", "psql")
	need(t, "pgbackrest and barman-cli-cloud", "pgbackrest", "barman-cloud-backup")
	cluster := shop()
	cluster.Spec.Backup = &model.Backup{Repository: model.Location{S3: &model.S3{Bucket: "unused"}}}
	if scenario == "served.sh" {
		cluster = servedShop()
	}
	engine, err := postgres.Engine(cluster, options)
	must(t, err)
	helpers, err := os.ReadFile("testdata/members.sh")
	must(t, err)
	// These are the scripts with which the first release wrote its archives.
	release, err := os.ReadFile("testdata/first-release.tar.gz")
	must(t, err)
	engine.Scripts["members.sh"], engine.Scripts["first-release"] = string(helpers), base64.StdEncoding.EncodeToString(release)
	for _, variable := range engine.Template.Spec.Containers[0].Env {
		if strings.HasPrefix(variable.Name, "PODWRIGHT_REPOSITORY_") {
			env = append(env, variable.Name+"="+variable.Value)
		}
	}
	runScenarios(t, scenario, engine, append(env, "PGBACKREST_COMPRESS_LEVEL=1")...)
}

func eachTool(t *testing.T, run func(*testing.T, postgres.Options)) {
	withTools(t, run, postgres.PGBackRest, postgres.BarmanCloud)
}

// eachToolIfThorough is for the long scenarios, most of whose steps are the same for both tools.
func eachToolIfThorough(t *testing.T, run func(*testing.T, postgres.Options)) {
	if *thorough {
		eachTool(t, run)
		return
	}
	t.Log("barman-cloud runs this only with -thorough")
	withTools(t, run, postgres.PGBackRest)
}

func withTools(t *testing.T, run func(*testing.T, postgres.Options), tools ...postgres.Tool) {
	t.Parallel()
	for _, tool := range tools {
		t.Run(string(tool), func(t *testing.T) {
			t.Parallel()
			run(t, postgres.Options{BackupTool: tool})
		})
	}
}

// quickStore returns the variables of the quickest repository that a tool can use.
func quickStore(t *testing.T, options postgres.Options) []string {
	if options.BackupTool == postgres.BarmanCloud {
		return startS3(t)
	}
	return repository("TYPE=volume", "PATH="+openDir(t))
}

func TestPostgresArchive(t *testing.T) {
	eachToolIfThorough(t, func(t *testing.T, options postgres.Options) {
		if options.BackupTool == postgres.PGBackRest {
			options.BackupCompression = postgres.LZ4
		}
		runArchive(t, "postgres.sh", options, quickStore(t, options)...)
	})
}

func TestPostgresArchiveGaps(t *testing.T) {
	eachTool(t, func(t *testing.T, options postgres.Options) {
		runArchive(t, "gaps.sh", options, quickStore(t, options)...)
	})
}

func TestPostgresArchiveAtRandom(t *testing.T) {
	eachTool(t, func(t *testing.T, options postgres.Options) {
		for seed := 1; seed <= *seeds; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				runArchive(t, "random.sh", options, append(quickStore(t, options), fmt.Sprint("SEED=", seed))...)
			})
		}
	})
}

func TestPostgresArchiveByHand(t *testing.T) {
	eachTool(t, func(t *testing.T, options postgres.Options) {
		runArchive(t, "by-hand.sh", options, quickStore(t, options)...)
	})
}

func TestPostgresArchiveOutage(t *testing.T) {
	eachToolIfThorough(t, func(t *testing.T, options postgres.Options) { runArchive(t, "outage.sh", options, startS3(t)...) })
}

func TestPostgresResume(t *testing.T) {
	eachToolIfThorough(t, func(t *testing.T, options postgres.Options) { runArchive(t, "resume.sh", options, startS3(t)...) })
}

func TestPostgresSecondRepository(t *testing.T) {
	eachToolIfThorough(t, func(t *testing.T, options postgres.Options) { runArchive(t, "second.sh", options, startS3(t)...) })
}

func TestPostgresToolOptions(t *testing.T) {
	eachTool(t, func(t *testing.T, options postgres.Options) {
		options.BackupOptions = []string{"--repo1-s3-kms-key-id=backups", "--archive-async", "--no-resume"}
		if options.BackupTool == postgres.BarmanCloud {
			options.BackupOptions = []string{"--encryption=aws:kms", "--read-timeout=90", "--history-tags=kind,history", "--max-archive-size=1GiB"}
		}
		runArchive(t, "tool-options.sh", options, startS3(t)...)
	})
}

func TestPostgresArchiveOptions(t *testing.T) {
	eachToolIfThorough(t, func(t *testing.T, options postgres.Options) {
		env := quickStore(t, options)
		options.BackupParallelism, options.BackupCompression = 2, postgres.Zstd
		if options.BackupTool == postgres.BarmanCloud {
			options.BackupCompression = postgres.Uncompressed
			env = append(env, repository("PLAIN_HTTP=true", "ENDPOINT="+plainHost(env))...)
		} else {
			env = append(env, "PODWRIGHT_REPOSITORY_ENCRYPTION_KEY=it's $ecret", "PGBACKREST_ARCHIVE_ASYNC=y", "PGBACKREST_ARCHIVE_PUSH_QUEUE_MAX=1GiB")
		}
		runArchive(t, "options.sh", options, env...)
	})
}
