package decode

import (
	"bytes"
	"encoding/json"
)

// batchBytes is about the size of a batch.
const batchBytes = 256 << 10

// EachBatch is [Parse] for a long List as kubectl prints it, a few items at a time, since a parsed document takes
// twenty times the memory of its text. It reports whether it has read the whole List, and use has accepted every batch.
//
// After false, start again with [Parse], which reads any other file, and knows the lines of the faults.
func EachBatch(data []byte, limits Limits, use func([]*Document) bool) bool {
	if len(data) <= batchBytes || len(data) > limits.Bytes || countMarks(data) > limits.Marks {
		return false
	}
	parse := func(batch []byte) ([]*Document, error) {
		// Aliases that expand a batch count against the limits of the whole file, and so are for Parse.
		return Parse("", batch, Limits{Bytes: len(batch), Values: len(batch) / 2, Marks: limits.Marks})
	}
	emptied, batches := splitYAML(data)
	if batches == nil {
		emptied, batches = splitJSON(data)
	}
	if others, err := parse(emptied); batches == nil || err != nil || len(others) > 0 {
		return false
	}
	for _, batch := range batches {
		if documents, err := parse(batch); err != nil || !use(documents) {
			return false
		}
	}
	return true
}

// splitYAML returns the file without its items, and those as lists. It cuts only where a line begins with a dash.
// A cut inside a quoted or bracketed value, or between an anchor and its alias, leaves a batch that does not parse.
func splitYAML(data []byte) (emptied []byte, batches [][]byte) {
	start := bytes.Index(data, []byte("\nitems:\n- "))
	if start < 0 {
		return nil, nil
	}
	items := data[start+len("\nitems:\n"):]
	from, end := 0, 0
	for line := range bytes.Lines(items) {
		beginsItem := bytes.HasPrefix(line, []byte("- "))
		if !beginsItem && line[0] != ' ' && line[0] != '\n' {
			break
		}
		if beginsItem && end-from > batchBytes {
			batches, from = append(batches, items[from:end]), end
		}
		end += len(line)
	}
	return bytes.Join([][]byte{data[:start], items[end:]}, []byte("\nitems: []\n")), append(batches, items[from:end])
}

// splitJSON is [splitYAML] for one JSON object.
func splitJSON(data []byte) (emptied []byte, batches [][]byte) {
	var list struct{ Items []json.RawMessage }
	if json.Unmarshal(data, &list) != nil || len(list.Items) == 0 {
		return nil, nil
	}
	first, last := list.Items[0], list.Items[len(list.Items)-1]
	emptied = bytes.Join([][]byte{data[:bytes.Index(data, first)], data[bytes.LastIndex(data, last)+len(last):]}, nil)
	var batch []byte
	for i, item := range list.Items {
		batch, list.Items[i] = append(append(batch, ','), item...), nil
		if len(batch) > batchBytes || i == len(list.Items)-1 {
			batch[0] = '['
			batches, batch = append(batches, append(batch, ']')), nil
		}
	}
	return emptied, batches
}
