package main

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
