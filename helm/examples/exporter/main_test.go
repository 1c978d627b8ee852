package main

func Example() {
	main()
	// Output:
	// Status: Progressing
	//
	// Actions, in order:
	//     + apply Service store/shop-metrics
	//         it does not exist
	//     + apply Deployment store/shop-metrics
	//         it does not exist
	//
	// Plan: 2 to add, 0 to change, 0 to replace, 0 to delete.
	//
	// Status: Progressing
	//
	// Actions, in order:
	//     - delete Deployment store/shop-metrics
	//         the component is disabled
	//
	// Plan: 0 to add, 0 to change, 0 to replace, 1 to delete.
}
