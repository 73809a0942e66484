package consumers

import (
	"context"
	"errors"

	"github.com/readlevel/readlevel/schema"
)

// fileText stands for the text of a file that has not been read. It is just enough for the
// file to count as long, so that one that is slow to read holds up no short document.
const fileText = shortText + 1

// readingMemory is the most that the scorer takes to find the text in a file of a size.
func readingMemory(size int64) int64 { return min(size, schema.MaxFileBytes) + 192<<20 }

// fitFile calls score, within the budget if the document is a file. How much text that
// holds is known only once the scorer has read it. Most files then need less than was
// reserved for the reading. One that needs more waits for it and is read again, since
// holding its text meanwhile would take memory that nothing accounts for.
func (l *documentLane) fitFile(ctx context.Context, d *delivery, doc *schema.Document, score func(*schema.Document) (*schema.Result, error)) (*schema.Result, error) {
	if !doc.Format.IsFile() {
		return score(doc)
	}
	// It is a document's error so that it costs no attempt. No sender sees it.
	outgrown := schema.Errorf(schema.TooLarge, "the file needs more memory than was reserved for it")
	var work workload
	var memory int64
	checked, size := *doc, int64(len(doc.File))
	checked.CheckText = func(text string) error {
		work = countWorkload(&schema.Document{Text: text})
		memory = size + work.memory(doc) + work.bytes // A file's result has its text.
		if err := l.budget.check(memory); err != nil {
			return err
		}
		if !d.memory.covers(work.bytes, memory) {
			return outgrown
		}
		d.memory.lower(work.bytes, memory)
		return nil
	}
	result, err := score(&checked)
	if !errors.Is(err, outgrown) {
		return result, err
	}
	d.memory.release()
	if d.memory, err = l.budget.reserve(ctx, d.tenant, max(work.bytes, fileText), max(memory, readingMemory(size))); err != nil {
		return nil, err
	}
	return score(&checked)
}
