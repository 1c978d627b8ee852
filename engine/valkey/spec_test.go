package valkey_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/podwright/podwright/engine/valkey"
	"github.com/podwright/podwright/model"
)

func TestBackupOptionsThatValkeyLacksAreRefused(t *testing.T) {
	_, err := valkey.Engine(cache(func(s *model.Spec) {
		s.Backup = &model.Backup{
			Repository:          model.Location{Volume: &model.VolumeLocation{ClaimName: "a"}, EncryptionKey: &model.SecretKey{Name: "a", Key: "b"}},
			IncrementalSchedule: "@daily", DifferentialSchedule: "@daily", KeepDays: 1,
		}
	}), valkey.Options{})
	for _, name := range []string{"repository.encryptionKey", "incrementalSchedule", "differentialSchedule", "keepDays"} {
		if !strings.Contains(fmt.Sprint(err), "spec.backup."+name+": Forbidden") {
			t.Errorf("%s is not refused: %v", name, err)
		}
	}
}
