// Package safety holds the rules that keep a plan from losing data or stopping a database. Each is a function of the
// observed view alone, and its comment says what it protects and from which failure.
//
//   - start.go: who starts first, and who may start beside it. Begin at [FirstToStart].
//   - named.go: when spec.primary overrules that, which gives up writes.
//   - empty.go: whose data may be deleted or emptied. Begin at [MayEmpty].
//   - stop.go: who may be stopped, and in what order.
//
// Why the first to start matters: every other member copies it. If it lacks a write, the member that had the write
// throws it away.
//
// A comment such as "//guard:return false breaks TestName", here or elsewhere in the planner, PVCs that the test fails
// if the function returns that value. `make test-guards` proves each such PVC.
package safety
