// Package clone gives new members their data before they start.
//
// [Volumes] does that for any StatefulSet, from a snapshot or with a Job of your own, and needs no model:
//
//	scaling, err := clone.Volumes(clone.Request{
//		StatefulSet: set, Replicas: 3, BySnapshot: true,
//		Claims: claims, Pods: pods, Snapshots: snapshots,
//	})
//	// Run scaling.Actions, and then give the set scaling.Replicas.
//
// [Queries] and [Next] do the same for a StatefulSet that podwright.Render made, with the engine's own tasks.
// [Snapshot], [Claims] and [Job] build single objects of a model. An operator that calls podwright.Next needs
// nothing from here. docs/scale-out.md explains the methods.
package clone
