package sim

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/naming"
)

// scriptsByVariable names a script that a PostgreSQL member calls if it has the variable.
var scriptsByVariable = map[string]string{
	"PODWRIGHT_REPOSITORY_TYPE": "push.sh", "PODWRIGHT_SECOND_TYPE": "two-repositories.sh", "PODWRIGHT_STANDBY": "following.py",
}

// checkScripts requires a ConfigMap to hold the optional scripts that some members' Pods call.
func (s *Sim) checkScripts(files *corev1.ConfigMap, pods ...*corev1.Pod) {
	if files == nil || files.Name != naming.ConfigMap(s.Cluster.Name) || len(s.Cluster.Engine.OptionalScripts) == 0 {
		return
	}
	for _, pod := range pods {
		for _, variable := range pod.Spec.Containers[0].Env {
			if script := scriptsByVariable[variable.Name]; s.Cluster.Engine.Scripts[script] != "" && files.Data[script] == "" {
				s.Failf("%s calls %s, which the ConfigMap lacks", pod.Name, script)
			}
		}
	}
}
