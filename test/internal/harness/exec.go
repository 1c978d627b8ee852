package harness

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/utils/ptr"
)

// Exec runs a command in a Pod's first container, and returns its output without the last newline.
// The error holds what the command wrote to standard error.
func (e *Env) Exec(pod, stdin string, command ...string) (string, error) {
	var live corev1.Pod
	if err := e.Get(pod, &live); err != nil {
		return "", err
	}
	options := &corev1.PodExecOptions{Container: live.Spec.Containers[0].Name, Command: command, Stdin: stdin != "", Stdout: true, Stderr: true}
	request := e.core.RESTClient().Post().Namespace(e.Namespace).Resource("pods").Name(pod).SubResource("exec").
		VersionedParams(options, scheme.ParameterCodec)
	executor, err := remotecommand.NewSPDYExecutor(e.Config, "POST", request.URL())
	if err != nil {
		return "", err
	}
	var stdout, stderr strings.Builder
	streams := remotecommand.StreamOptions{Stdout: &stdout, Stderr: &stderr}
	if options.Stdin {
		streams.Stdin = strings.NewReader(stdin)
	}
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	if err = executor.StreamWithContext(ctx, streams); err != nil {
		err = fmt.Errorf("%s in %s: %w: %s", command[0], pod, err, stderr.String())
	}
	return strings.TrimSuffix(stdout.String(), "\n"), err
}

// Run is [Env.Exec] with no input, for a command that must succeed.
func (e *Env) Run(pod string, command ...string) string {
	e.T.Helper()
	output, err := e.Exec(pod, "", command...)
	e.Must(err)
	return output
}

// StartPod creates a restricted Pod that idles, for clients to run in. It does not wait: see [Env.AwaitPod].
func (e *Env) StartPod(name, image string, env ...corev1.EnvVar) {
	e.T.Helper()
	e.StartPodOn("", name, image, env...)
}

// StartPodOn is [Env.StartPod] on a named node. The Pod stays when that node fails.
func (e *Env) StartPodOn(node, name, image string, env ...corev1.EnvVar) {
	e.T.Helper()
	e.Apply(&corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: e.Meta(name),
		Spec: corev1.PodSpec{
			NodeName:                      node,
			Tolerations:                   []corev1.Toleration{{Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute}},
			AutomountServiceAccountToken:  ptr.To(false),
			TerminationGracePeriodSeconds: ptr.To[int64](1),
			Containers: []corev1.Container{{
				Name: "client", Image: image, ImagePullPolicy: corev1.PullIfNotPresent, Command: []string{"sleep", "infinity"}, Env: env,
				SecurityContext: &corev1.SecurityContext{
					RunAsNonRoot:             ptr.To(true),
					RunAsUser:                ptr.To[int64](999),
					AllowPrivilegeEscalation: ptr.To(false),
					Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
					SeccompProfile:           &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
				},
			}},
		},
	})
}

// AwaitPod waits until a Pod is ready.
func (e *Env) AwaitPod(name string) {
	e.T.Helper()
	e.Await(name+" to be ready", func() error {
		var pod corev1.Pod
		if err := e.Get(name, &pod); err != nil || Ready(&pod) {
			return err
		}
		return fmt.Errorf("it is %s and not ready", pod.Status.Phase)
	})
}

// SecretEnv returns a variable that holds one key of a Secret.
func SecretEnv(name, secret, key string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{
		SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key},
	}}
}
