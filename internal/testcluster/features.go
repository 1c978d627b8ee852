package testcluster

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
)

// Feature is a PostgreSQL cluster that turns one thing on. The benchmarks of the Go API, the command and the driver all time these.
type Feature struct {
	Name    string
	Spec    model.Spec
	Options postgres.Options
}

// Features returns each feature at two sizes. The size is the number of members, and the length of any list that the feature has.
func Features() []Feature {
	var features []Feature
	for _, feature := range []struct {
		name string
		// add is called for each item of a list.
		add func(s *model.Spec, o *postgres.Options, i int32)
	}{
		{"default", func(*model.Spec, *postgres.Options, int32) {}},
		{"asynchronous", func(_ *model.Spec, o *postgres.Options, _ int32) { o.Asynchronous = true }},
		{"tls", func(s *model.Spec, _ *postgres.Options, _ int32) { s.TLS = &model.TLS{} }},
		{"rebuild", func(s *model.Spec, _ *postgres.Options, _ int32) {
			s.Rebuild = &model.Rebuild{Member: ptr.To[int32](2), ID: 1}
		}},
		{"slots", func(_ *model.Spec, o *postgres.Options, i int32) {
			o.Slots = append(o.Slots, postgres.Slot{Name: fmt.Sprint("slot", i), Database: "app", Plugin: "pgoutput"})
		}},
		{"roles", func(_ *model.Spec, o *postgres.Options, i int32) {
			o.Roles = append(o.Roles, postgres.Role{Name: fmt.Sprint("role", i), GeneratePassword: true})
			o.Databases = append(o.Databases, postgres.Database{Name: fmt.Sprint("database", i), Owner: fmt.Sprint("role", i)})
		}},
		{"pooler", func(_ *model.Spec, o *postgres.Options, _ int32) {
			o.Pooler, o.Metrics = &postgres.Pooler{Config: map[string]string{"query_wait_timeout": "60"}}, &postgres.Metrics{}
		}},
		{"unattended", func(s *model.Spec, _ *postgres.Options, _ int32) {
			s.Volumes[0].MaxSize, s.Rollout.Window = ptr.To(resource.MustParse("100Gi")), &model.Window{Start: "0 2 * * 6", Duration: "3h"}
		}},
		{"backups", func(s *model.Spec, _ *postgres.Options, _ int32) {
			s.Backup = backup()
			s.Backup.DifferentialSchedule, s.Backup.SecondRepository = "0 3 * * 3", &backup().Repository
			s.Backup.SecondRepository.S3.Bucket = "copies"
		}},
		{"resume", func(s *model.Spec, _ *postgres.Options, _ int32) {
			s.Backup, s.Bootstrap = backup(), &model.Bootstrap{Resume: true}
		}},
		{"ReadWriteOnce", func(s *model.Spec, _ *postgres.Options, _ int32) {
			s.Backup = backup()
			s.Backup.Repository = model.Location{Volume: &model.VolumeLocation{Size: ptr.To(resource.MustParse("50Gi")), AccessMode: corev1.ReadWriteOnce}}
		}},
	} {
		for _, size := range []int32{3, 100} {
			f := Feature{Name: fmt.Sprint(feature.name, "/", size), Spec: model.Spec{
				Members: &size, Image: "registry.example/postgres-ha:17", Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("10Gi")}},
			}}
			for i := range size {
				feature.add(&f.Spec, &f.Options, i)
			}
			features = append(features, f)
		}
	}
	return features
}
