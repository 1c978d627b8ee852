package naming_test

import (
	"fmt"

	"github.com/podwright/podwright/naming"
)

func Example() {
	fmt.Println(naming.Member("shop", 0))
	fmt.Println(naming.Claim("shop", "data", 0))
	fmt.Println(naming.ServiceHost(naming.PrimaryService("shop"), "store", "cluster.local"))
	fmt.Println(naming.KeysFor("").RoleSelector("shop", "primary"))
	// Output:
	// shop-0
	// data-shop-0
	// shop-primary.store.svc.cluster.local
	// map[podwright.dev/cluster:shop podwright.dev/component:member podwright.dev/role:primary]
}

func ExampleJoin() {
	fmt.Println(naming.Join("shop", "restore"))
	fmt.Println(naming.Join("shop.eu", "dump"))
	// Output:
	// shop-restore
	// shop-eu-dump--6e1669aa2404b52a9f5d
}

func ExampleBase() {
	// A Service's name cannot hold a dot, so this cluster's names start with a derived stem.
	fmt.Println(naming.Base("shop.eu"))
	// Output: shop-eu-8170c479aa1278d2a69b9ccd1e3850b28
}

func ExampleCertificateNames() {
	for _, name := range naming.CertificateNames("store", "cluster.local", "shop-peers", "shop-rw") {
		fmt.Println(name)
	}
	// Output:
	// shop-rw
	// shop-rw.store
	// shop-rw.store.svc
	// shop-rw.store.svc.cluster.local
	// shop-peers
	// shop-peers.store
	// shop-peers.store.svc
	// shop-peers.store.svc.cluster.local
	// *.shop-peers.store
	// *.shop-peers.store.svc
	// *.shop-peers.store.svc.cluster.local
}
