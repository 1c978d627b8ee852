package podedit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
)

// describe prints each variable without its prefix, then each mount with what it shows.
func describe(spec *corev1.PodSpec, c *corev1.Container) string {
	var words []string
	for _, v := range c.Env {
		if v.ValueFrom != nil {
			v.Value = "<" + v.ValueFrom.SecretKeyRef.Name + "/" + v.ValueFrom.SecretKeyRef.Key + ">"
		}
		words = append(words, strings.TrimPrefix(v.Name, "PODWRIGHT_REPOSITORY_")+"="+v.Value)
	}
	for _, m := range c.VolumeMounts {
		for _, v := range spec.Volumes {
			switch {
			case v.Name != m.Name:
			case v.Secret != nil:
				words = append(words, m.MountPath+"<"+v.Secret.SecretName+"/"+v.Secret.Items[0].Key+">")
			case v.NFS != nil:
				words = append(words, m.MountPath+"<"+v.NFS.Server+">")
			default:
				words = append(words, m.MountPath+"<"+v.PersistentVolumeClaim.ClaimName+">")
			}
		}
	}
	return strings.Join(words, " ")
}

func TestAttachAndSecrets(t *testing.T) {
	for _, c := range []struct {
		reason        string
		loc           model.Location
		want, secrets string
	}{
		{
			"S3 with defaults", model.Location{S3: &model.S3{Bucket: "b", Access: model.Access{SecretName: "s"}}},
			"TYPE=s3 BUCKET=b PATH=/ ENDPOINT=s3.us-east-1.amazonaws.com REGION=us-east-1 ACCESS_KEY=<s/access-key> SECRET_KEY=<s/secret-key> ARCHIVE=shop",
			"map[s:[access-key secret-key]]",
		},
		{
			"plain HTTP, and keys of any name",
			model.Location{EncryptionKey: &model.SecretKey{Name: "e", Key: "phrase"}, S3: &model.S3{
				Bucket: "b", Endpoint: "http://minio:9000/", AccessKey: &model.SecretKey{Name: "t", Key: "ID"},
				Access: model.Access{SecretName: "s", CA: &model.SecretKey{Name: "t", Key: "root.pem"}},
			}},
			"TYPE=s3 BUCKET=b PATH=/ ENDPOINT=minio:9000 PLAIN_HTTP=true CA_FILE=/podwright/repository-ca/ca.crt REGION=us-east-1 " +
				"ACCESS_KEY=<t/ID> SECRET_KEY=<s/secret-key> ENCRYPTION_KEY=<e/phrase> ARCHIVE=shop /podwright/repository-ca<t/root.pem>",
			"map[e:[phrase] s:[secret-key] t:[ID root.pem]]",
		},
		{
			"China has its own domain", model.Location{S3: &model.S3{Bucket: "b", Region: "cn-north-1", Access: model.Access{WorkloadIdentity: true}}},
			"TYPE=s3 BUCKET=b PATH=/ ENDPOINT=s3.cn-north-1.amazonaws.com.cn WORKLOAD_IDENTITY=true REGION=cn-north-1 ARCHIVE=shop", "map[]",
		},
		{
			"a path is cleaned and never expanded, and one Secret can hold the authority too",
			model.Location{S3: &model.S3{Bucket: "b", Path: "a//$(X)/", Endpoint: "s3.example:9000", PathStyle: true, Access: model.Access{SecretName: "s", CASecretName: "s"}}},
			"TYPE=s3 BUCKET=b PATH=/a/$$(X) ENDPOINT=s3.example:9000 CA_FILE=/podwright/repository-ca/ca.crt REGION=us-east-1 PATH_STYLE=true " +
				"ACCESS_KEY=<s/access-key> SECRET_KEY=<s/secret-key> ARCHIVE=shop /podwright/repository-ca<s/ca.crt>",
			"map[s:[access-key secret-key ca.crt]]",
		},
		{
			"GCS reads its key from a file", model.Location{GCS: &model.GCS{Bucket: "b", Access: model.Access{SecretName: "s"}}},
			"TYPE=gcs BUCKET=b PATH=/ ENDPOINT=storage.googleapis.com KEY_FILE=/podwright/repository-key/key.json ARCHIVE=shop /podwright/repository-key<s/key.json>",
			"map[s:[key.json]]",
		},
		{
			"Azure's container is the bucket", model.Location{Azure: &model.Azure{Account: "a", Container: "c", Access: model.Access{SecretName: "s"}}},
			"TYPE=azure BUCKET=c PATH=/ ENDPOINT=blob.core.windows.net ACCOUNT=a ACCOUNT_KEY=<s/account-key> ARCHIVE=shop", "map[s:[account-key]]",
		},
		{
			"a path stays inside its volume", model.Location{Volume: &model.VolumeLocation{NFS: &corev1.NFSVolumeSource{Server: "nfs"}, Path: "../x"}},
			"TYPE=volume PATH=/podwright/repository/x ARCHIVE=shop /podwright/repository<nfs>", "map[]",
		},
		{
			"a size means the cluster's own PVC", model.Location{Volume: &model.VolumeLocation{Size: ptr.To(resource.MustParse("1Gi"))}},
			"TYPE=volume PATH=/podwright/repository ARCHIVE=shop /podwright/repository<own>", "map[]",
		},
	} {
		var spec corev1.PodSpec
		var first, second corev1.Container
		for _, container := range []*corev1.Container{&first, &second} {
			Attach(&spec, container, Repository, &c.loc, "shop", "own")
			if got := describe(&spec, container); got != c.want {
				t.Errorf("%s:\n got %s\nwant %s", c.reason, got, c.want)
			}
		}
		if got := fmt.Sprint(Secrets(&c.loc)); got != c.secrets {
			t.Errorf("%s: got Secrets %s, want %s", c.reason, got, c.secrets)
		}
	}
}

func TestOneClaimIsOneVolume(t *testing.T) {
	claim := func(readOnly bool) corev1.VolumeSource {
		return corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "backups", ReadOnly: readOnly}}
	}
	spec := corev1.PodSpec{Volumes: []corev1.Volume{{Name: "mine", VolumeSource: claim(true)}}}
	c := corev1.Container{VolumeMounts: []corev1.VolumeMount{{Name: "mine", MountPath: "/mine"}}}
	loc := &model.Location{Volume: &model.VolumeLocation{ClaimName: "backups"}}
	Attach(&spec, &c, Source, loc, "", "")
	Attach(&spec, &c, Repository, loc, "", "")

	if diff := cmp.Diff([]corev1.Volume{{Name: "mine", VolumeSource: claim(false)}}, spec.Volumes); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]corev1.VolumeMount{
		{Name: "mine", MountPath: "/mine", ReadOnly: true},
		{Name: "mine", MountPath: "/podwright/source", ReadOnly: true},
		{Name: "mine", MountPath: "/podwright/repository"},
	}, c.VolumeMounts); diff != "" {
		t.Error(diff)
	}
}
