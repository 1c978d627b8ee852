package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func Example() {
	main()
	// Output:
	// ServiceAccount store/shop-member
	// Role store/shop-member
	// RoleBinding store/shop-member
	// ConfigMap store/shop-files
	// Service store/shop-peers
	// Service store/shop-primary
	// Service store/shop-replicas
	// PodDisruptionBudget store/shop
	// PersistentVolumeClaim store/data-shop-0
	// PersistentVolumeClaim store/data-shop-1
	// PersistentVolumeClaim store/data-shop-2
	// Pod store/shop-0
	// Pod store/shop-1
	// Pod store/shop-2
	// needs the Secret shop-credentials with [owner-password patroni-password replication-password superuser-password]
}

func TestTheREADMEQuotesThisProgram(t *testing.T) {
	words := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Join(strings.Fields(string(text)), " ")
	}
	quote := regexp.MustCompile("```go (.*?) ```").FindStringSubmatch(words("../../README.md"))
	if quote == nil || !strings.Contains(words("main.go"), quote[1]) {
		t.Errorf("the README's Go example is not part of main.go: %q", quote)
	}
}
