package simulate_test

import (
	"fmt"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/simulate"
)

func Example() {
	t := failing{} // in a test, the *testing.T

	s := simulate.New(t, shop(), func(c *model.Cluster) (model.Engine, error) { return postgres.Engine(c, postgres.Options{}) })
	fmt.Println(s.Settle().Primary)

	s.Evict("shop-0")
	result := s.Settle()
	fmt.Println(result.Primary, result.Status)
	// Output:
	// shop-0
	// shop-1 Settled
}

func ExampleSimulation_Change() {
	s := simulate.New(failing{}, shop(), func(c *model.Cluster) (model.Engine, error) { return postgres.Engine(c, postgres.Options{}) })
	s.Settle()

	s.Change("a mistyped tag", func(c *model.Cluster) { c.Spec.Image = simulate.MissingImage })
	fmt.Println(s.Step().Status)
	result := s.Settle()
	fmt.Println(result.Status, "with", result.Ready, "members ready")
	// Output:
	// Progressing
	// Blocked with 3 members ready
}

func ExampleSimulation_Recreate() {
	s := simulate.New(failing{}, shop(), func(c *model.Cluster) (model.Engine, error) { return postgres.Engine(c, postgres.Options{}) })
	s.Settle()
	s.Evict("shop-0")
	s.Settle()

	s.Delete()
	s.Settle()
	for _, left := range s.Objects() {
		fmt.Println(left.GetName())
	}
	s.Recreate()
	fmt.Println(s.Settle().Primary, "is the primary again")
	// Output:
	// data-shop-0
	// data-shop-1
	// data-shop-2
	// shop-1 is the primary again
}
