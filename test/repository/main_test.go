// Package repository_test checks the repository as a whole: the generators' contract, the frozen files, the
// order of the packages, the manual's links, and the size of a program that uses the library.
//
// It is a module of its own so that it builds on the oldest supported Kubernetes libraries, as the root does.
// Run it with -count=1, since Go's test cache does not watch files outside a module.
package repository_test

import (
	"log"
	"os"
	"testing"
)

// TestMain lets every test name files from the top of the repository.
func TestMain(m *testing.M) {
	if err := os.Chdir("../.."); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
