package sim

import (
	"encoding/json"
	"reflect"

	"github.com/podwright/podwright"
)

// plan calls Next on the compiled model, as an operator does.
func (s *Sim) plan(input podwright.Input) (podwright.Result, error) {
	if !s.compiled.Matches(input.Cluster) {
		// Compile also refuses a fault that a plan would meet only later, such as in a Job. The plan then gets the model itself.
		s.compiled, _ = podwright.Compile(input.Cluster)
	}
	if s.compiled == nil {
		return podwright.Next(input)
	}
	fast := input
	fast.Cluster, fast.Compiled = nil, s.compiled
	result, err := podwright.Next(fast)
	if s.plansTwice && err == nil {
		if want, err := podwright.Next(input); err != nil || !reflect.DeepEqual(result, want) {
			got, _ := json.Marshal(result)
			wanted, _ := json.Marshal(want)
			s.Failf("the compiled model gives another plan: %s\nand not %s, with the error %v", got, wanted, err)
		}
	}
	return result, err
}
