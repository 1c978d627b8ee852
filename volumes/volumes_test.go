package volumes_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/volumes"
)

func TestAMemberGetsAnUnownedClaimForEachVolume(t *testing.T) {
	cluster := testcluster.Custom(model.ByLabel)
	cluster.Owner = &metav1.OwnerReference{APIVersion: "example.com/v1", Kind: "Database", Name: "shop", UID: "1"}
	// Even this policy is carried out by a plan, and never by garbage collection.
	cluster.Spec.Claims.WhenDeleted = model.Delete
	exclusive := []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOncePod}
	cluster.Spec.Volumes = append(cluster.Spec.Volumes,
		model.Volume{Name: "audit", Size: resource.MustParse("2G"), MountPath: "/audit", StorageClassName: ptr.To(""), AccessModes: exclusive})
	claims, err := volumes.Claims(cluster, 7)
	if err != nil || len(claims) != 2 {
		t.Fatalf("got %d PVCs: %v", len(claims), err)
	}
	for i, want := range []corev1.PersistentVolumeClaimSpec{
		{AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}},
		// An empty class asks for a volume that was made by hand, unlike an absent one.
		{AccessModes: exclusive, StorageClassName: ptr.To("")},
	} {
		claim, volume := claims[i], cluster.Spec.Volumes[i]
		want.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: volume.Size}
		if diff := cmp.Diff(want, claim.Spec); diff != "" {
			t.Error(diff)
		}
		if claim.Name != volume.Name+"-shop-7" || claim.Namespace != "store" || claim.OwnerReferences != nil ||
			claim.Labels["podwright.dev/cluster"] != "shop" || claim.Labels["podwright.dev/member"] != "7" || claim.Labels["podwright.dev/volume"] != volume.Name {
			t.Errorf("the PVC's metadata is %+v", claim.ObjectMeta)
		}
	}
}

func TestAnEngineWithoutVolumesHasNoClaims(t *testing.T) {
	cluster := testcluster.Custom(model.ByLabel)
	cluster.Engine.Mounts, cluster.Spec.Volumes = nil, nil
	if claims, err := volumes.Claims(cluster, 0); len(claims) != 0 || err != nil {
		t.Errorf("got %v, %v", claims, err)
	}
}

func TestAnImpossibleMemberIsRefused(t *testing.T) {
	for _, member := range []int32{-1, model.MaxMembers} {
		_, err := volumes.Claims(testcluster.Custom(model.ByLabel), member)
		if fault := new(field.Error); !errors.As(err, &fault) || fault.Field != "member" {
			t.Errorf("member %d: got %v", member, err)
		}
	}
}
