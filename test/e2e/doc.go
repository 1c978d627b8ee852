// Package e2e runs real databases on the cluster that KUBECONFIG names. Its tests have the build tag e2e.
package e2e
