package clone

// safeCount returns the count that a StatefulSet may have now. It stops at the first member that must not
// start, since a set leaves no gaps. It lowers the count only as far as is wanted: a member that runs
// already may hold the newest data. Members count from 0, whatever their ordinals are.
func safeCount(current, wanted int32, mayStart func(member int32) bool) int32 {
	count := min(current, wanted)
	for count < wanted && mayStart(count) {
		count++
	}
	return count
}
