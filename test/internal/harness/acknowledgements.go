package harness

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Acknowledgement is a write that a client was told had succeeded.
type Acknowledgement struct {
	Key, Server string
	At          time.Time
}

// Acknowledgements are in the order of time.
type Acknowledgements []Acknowledgement

// ParseAcknowledgements reads records of the form key/server/microseconds.
func ParseAcknowledgements(records []string) (Acknowledgements, error) {
	var all Acknowledgements
	for _, record := range records {
		parts := strings.Split(record, "/")
		micros, err := strconv.ParseInt(parts[len(parts)-1], 10, 64)
		if err != nil || len(parts) != 3 {
			return nil, fmt.Errorf("%q is not key/server/microseconds", record)
		}
		all = append(all, Acknowledgement{Key: parts[0], Server: parts[1], At: time.UnixMicro(micros)})
	}
	slices.SortFunc(all, func(a, b Acknowledgement) int { return a.At.Compare(b.At) })
	return all, nil
}

// Servers lists who acknowledged, with an entry for each change. One that is listed twice took turns with another.
func (all Acknowledgements) Servers() []string {
	var servers []string
	for _, one := range all {
		servers = append(servers, one.Server)
	}
	return slices.Compact(servers)
}

// Overlaps returns the servers that acknowledged again after another had. The clients' clocks may differ by a second.
func (all Acknowledgements) Overlaps() []string {
	var overlaps []string
	succeeded := map[string]time.Time{}
	for i, one := range all {
		if since, was := succeeded[one.Server]; was && one.At.Sub(since) > time.Second && !slices.Contains(overlaps, one.Server) {
			overlaps = append(overlaps, one.Server)
		}
		if before := all[max(0, i-1)].Server; before != one.Server && succeeded[before].IsZero() && succeeded[one.Server].IsZero() {
			succeeded[before] = one.At
		}
	}
	return overlaps
}

// LongestPause returns the longest time between one acknowledgement and the next.
func (all Acknowledgements) LongestPause() (longest time.Duration) {
	for i := 1; i < len(all); i++ {
		longest = max(longest, all[i].At.Sub(all[i-1].At))
	}
	return longest
}

// Without returns those whose keys are not among the found ones.
func (all Acknowledgements) Without(found []string) Acknowledgements {
	sorted := slices.Sorted(slices.Values(found))
	return slices.DeleteFunc(slices.Clone(all), func(one Acknowledgement) bool {
		_, present := slices.BinarySearch(sorted, one.Key)
		return present
	})
}

// Span returns the time from the first to the last.
func (all Acknowledgements) Span() time.Duration {
	if len(all) == 0 {
		return 0
	}
	return all[len(all)-1].At.Sub(all[0].At)
}
