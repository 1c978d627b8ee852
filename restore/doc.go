// Package restore gets a database's data back from a backup.
//
// [Decide] and [JobFrom] serve an operator that has its own resource, labels, Pods and tools. JobFrom makes a
// Job from its Pod template, and Decide says when to stop the members, run that Job and start them again:
//
//	job, err := restore.JobFrom(&set.Spec.Template, restore.Task{
//		Name: "shop-restore", Container: "db", Command: []string{"fetch", "monday"},
//		Claims: map[string]string{"data": target.Name},
//	})
//	decision, err := restore.Decide(restore.Request{
//		InPlace: job, ID: 1, Target: []corev1.PersistentVolumeClaim{target}, Status: stored,
//		StatefulSets: sets, Claims: claims, Jobs: jobs, Pods: pods,
//	})
//	// Store decision.Status, run decision.Actions, and end the reconcile if decision.Hold.
//
// [Job] and [Schedules] build the restore Job and the backup CronJobs of a whole model. An operator that calls
// podwright.Next needs nothing from here.
package restore
