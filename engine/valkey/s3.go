package valkey

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/model"
)

const exchangeDir = "/podwright/exchange"

// runRequests is the other end of store-s3.sh. A request that is still active at the start was cut short by a restart.
const runRequests = `cd "$VALKEY_EXCHANGE_DIR" || exit
trap exit TERM INT
finish() { rm -f active; echo "$1" >done; mv done status; }
if [ -e active ]; then echo 'curl was restarted' >errors; finish 1; fi
while :; do
  if [ -e request ]; then
    mv request active
    curl -q --config active >code 2>errors &
    wait $!
    finish $?
  else
    sleep 0.1
  fi
done`

// addS3 gives the tasks that reach a bucket a sidecar with curl, and a directory in which a snapshot waits on its way.
func addS3(spec *model.Spec, options Options, engine *model.Engine) {
	var locations []*model.Location
	if spec.Backup != nil {
		locations = append(locations, &spec.Backup.Repository)
	}
	if spec.Bootstrap != nil {
		locations = append(locations, spec.Bootstrap.Repository)
	}
	if spec.Restore != nil {
		locations = append(locations, spec.Restore.Repository)
	}
	for _, location := range locations {
		if location != nil && location.S3 != nil {
			engine.Sidecars = append(engine.Sidecars, curl(options, engine))
			return
		}
	}
}

func curl(options Options, engine *model.Engine) model.Sidecar {
	env := []corev1.EnvVar{{Name: "VALKEY_EXCHANGE_DIR", Value: exchangeDir}}
	sidecar := model.Sidecar{
		Container: corev1.Container{Name: "curl", Image: options.LabellerImage, Command: []string{"sh", "-c", runRequests}, Env: env, Resources: sidecarResources()},
		Shared:    []model.SharedVolume{{Name: "exchange", MountPath: exchangeDir}},
	}
	for _, name := range []model.TaskName{model.TaskBackup, model.TaskCheck, model.TaskRestore} {
		task := engine.Tasks[name]
		task.Container.Env = append(task.Container.Env, env...)
		engine.Tasks[name], sidecar.Tasks = task, append(sidecar.Tasks, model.SidecarTask{Name: name})
	}
	return sidecar
}
