package infer

import "slices"

// window is a part of a row that fits the graph.
type window struct {
	Row
	// row is the index of the row that it was cut from.
	row int
	// length is the tokens that it takes in a batch.
	length int
	// from and to bound the tokens whose per-token outputs count. Those outside
	// are there only as context.
	from, to int
}

// appendWindows appends a row whole if it fits, and else in even parts.
func (s Shape) appendWindows(windows []window, row Row, index int) []window {
	tokens := s.tokens(row)
	if tokens <= s.Window {
		return append(windows, window{Row: row, row: index, length: s.length(row), to: tokens})
	}
	ids := func(from, to int) []int32 { return row.IDs[from*s.Columns : to*s.Columns] }
	frame, context := 0, 0
	if s.Framed {
		frame = 1
	}
	if s.PerToken {
		context = s.Window / 8
	}
	body, room := tokens-2*frame, s.Window-2*frame-2*context
	parts := (body + room - 1) / room
	for part := range parts {
		from, to := frame+body*part/parts, frame+body*(part+1)/parts
		first, last := max(from-context, 0), min(to+context, tokens)
		w := window{Row: Row{IDs: ids(first, last), Values: row.Values}, row: index, from: from - first, to: to - first}
		if s.Framed {
			w.IDs = slices.Concat(ids(0, 1), w.IDs, ids(tokens-1, tokens))
		}
		w.length = s.length(w.Row)
		windows = append(windows, w)
	}
	return windows
}
