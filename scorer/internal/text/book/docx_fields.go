package book

import (
	"cmp"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

const (
	// maxFieldDepth is far more than Word allows.
	maxFieldDepth = 64
	// maxInstructionBytes is enough for the name of a field.
	maxInstructionBytes = 64
)

// fields are Word's open fields, the innermost last. A field has an instruction, which a
// reader does not see, and then a result. Either may hold other fields.
type fields struct {
	open []field
	// withheld is the text within the outermost instruction that is open.
	withheld strings.Builder
}

type field struct {
	instruction string
	// inResult is set once the instruction has ended.
	inResult bool
	// unseen is set if the field lies in another's instruction.
	unseen bool
	skip   schema.SkipReason
}

// mark takes in the beginning of a field, the end of its instruction, or its end.
func (f *fields) mark(kind string) {
	switch last := len(f.open) - 1; {
	case kind == "begin" && len(f.open) < maxFieldDepth:
		f.open = append(f.open, field{unseen: f.inInstruction(), skip: f.skip()})
	case last < 0:
	case kind == "separate":
		f.open[last].inResult, f.open[last].skip = true, cmp.Or(f.skip(), skipOfField(f.open[last].instruction))
	case kind == "end":
		f.open = f.open[:last]
	}
	if !f.inInstruction() {
		f.withheld.Reset()
	}
}

func (f *fields) instruct(instruction string) {
	if last := len(f.open) - 1; last >= 0 && len(f.open[last].instruction) < maxInstructionBytes {
		f.open[last].instruction += instruction[:min(len(instruction), maxInstructionBytes)]
	}
}

func (f *fields) inInstruction() bool {
	last := len(f.open) - 1
	return last >= 0 && (f.open[last].unseen || !f.open[last].inResult)
}

// skip returns why the text of the current result is not prose, or "".
func (f *fields) skip() schema.SkipReason {
	if len(f.open) == 0 {
		return ""
	}
	return f.open[len(f.open)-1].skip
}

// withhold takes text that lies in an instruction, and reports whether it did.
func (f *fields) withhold(text string) bool {
	if f.inInstruction() {
		f.withheld.WriteString(text)
	}
	return f.inInstruction()
}

// unclosedText returns the text after a field that never ended, which was prose after all.
func (f *fields) unclosedText() string { return f.withheld.String() }

func skipOfField(instruction string) schema.SkipReason {
	name, _, _ := strings.Cut(strings.TrimSpace(instruction), " ")
	switch strings.ToUpper(name) {
	case "TOC", "INDEX", "TOA":
		return schema.SkippedIndex
	case "BIBLIOGRAPHY", "NOTEREF":
		return schema.SkippedNote
	}
	return ""
}
