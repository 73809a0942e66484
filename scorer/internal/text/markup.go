package text

import (
	"bytes"
	"html"
	"sort"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// Prose is what a reader reads of a source.
type Prose struct {
	// Text is the source itself where that is plain text. Of markup it is the
	// prose with entities decoded, each run of white space as one space, and a
	// line feed wherever the markup ends a sentence.
	Text string
	// Skipped are the spans of Text that the markup sets apart from its prose, such
	// as notes and a site's footer. They are in order.
	Skipped []Skip
	// Omitted are the spans of the source whose words are not in Text, but are not markup
	// either, such as deleted text.
	Omitted []Skip
	// pieces lie in the order of Text and cover it. Plain text has none.
	pieces []piece
}

// piece says that Text, from the byte at up to the next piece, comes of the
// source's bytes from start to end: byte for byte, or else as a whole.
type piece struct {
	at, start, end int32
	whole          bool
}

// maxPieces bounds the memory of the way back. It admits the largest text with
// each letter written as a numbered entity.
const maxPieces = 5_000_000

// Extract returns the prose of a source. Scripts, styles and code are not
// prose. It refuses markup past its limits with a [*schema.Error].
func Extract(source string, format schema.Format) (*Prose, error) {
	if format != schema.FormatHTML && format != schema.FormatMarkdown {
		return &Prose{Text: source}, nil
	}
	if len(source) > schema.MaxTextBytes {
		return nil, schema.Errorf(schema.TooLarge, "the markup has more than %d MiB; send it in parts", schema.MaxTextBytes>>20)
	}
	page := newPage([]byte(source))
	var err error
	if format == schema.FormatHTML {
		err = page.readHTML(0, len(source))
	} else {
		err = page.readMarkdown()
	}
	if err != nil {
		return nil, err
	}
	if len(page.prose.pieces) > maxPieces {
		return nil, schema.Errorf(schema.TooLarge, "the markup cuts its text into more than %d pieces; send it in parts", maxPieces)
	}
	return &Prose{Text: page.prose.text.String(), Skipped: page.skips(), Omitted: MergeSkips(source, page.omitted), pieces: page.prose.pieces}, nil
}

// Source maps a half-open span of Text's bytes to the span of the source that it
// comes of. The span holds any markup inside it and none around it.
func (p *Prose) Source(start, end int) (int, int) {
	if len(p.pieces) == 0 {
		return start, end
	}
	from, to := p.origin(start)
	if end <= start {
		return from, from
	}
	if end > start+1 {
		_, to = p.origin(end - 1)
	}
	return from, to
}

// At maps an offset into the source to the first byte of Text that comes of the
// source from there on.
func (p *Prose) At(offset int) int {
	if len(p.pieces) == 0 {
		return min(offset, len(p.Text))
	}
	return sort.Search(len(p.Text), func(at int) bool {
		_, end := p.origin(at)
		return end > offset
	})
}

// origin returns the span of the source that one byte of Text comes of.
func (p *Prose) origin(at int) (int, int) {
	piece := p.pieces[sort.Search(len(p.pieces), func(i int) bool { return int(p.pieces[i].at) > at })-1]
	if at >= len(p.Text) {
		return int(piece.end), int(piece.end)
	}
	if piece.whole {
		return int(piece.start), int(piece.end)
	}
	start := int(piece.start) + at - int(piece.at)
	return start, start + 1
}

// spaces are the characters that markup lays out as white space.
const spaces = " \t\n\r\f"

// proseWriter gathers a source's prose, in the order of the source.
type proseWriter struct {
	source []byte
	text   strings.Builder
	pieces []piece
	// gap is the space or line feed that is due before more text, or 0.
	gap byte
}

// space parts the words on either side.
func (w *proseWriter) space() {
	if w.gap == 0 {
		w.gap = ' '
	}
}

// endSentence parts the sentences on either side.
func (w *proseWriter) endSentence() { w.gap = '\n' }

// write adds a span of the source that holds no tags. With escapes it is
// Markdown, where a backslash quotes punctuation and an entity needs its semicolon.
func (w *proseWriter) write(start, end int, escapes bool) {
	for at := start; at < end && len(w.pieces) <= maxPieces; {
		rest := w.source[at:end]
		size := bytes.IndexAny(rest, spaces+`&\`)
		switch {
		case size < 0:
			size = len(rest)
			w.copy(at, end)
		case size > 0:
			w.copy(at, at+size)
		case rest[0] == '&':
			size = w.entity(at, end, escapes)
		case rest[0] != '\\':
			size = 1
			w.space()
		case escapes && len(rest) > 1 && strings.IndexByte("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", rest[1]) >= 0:
			size = 2
			w.replace(at, at+size, string(rest[1:2]))
		default:
			size = 1
			w.copy(at, at+size)
		}
		at += size
	}
}

// entity adds the character reference, or the lone ampersand, at start and
// returns its size.
func (w *proseWriter) entity(start, end int, needsSemicolon bool) int {
	const longest = len("&CounterClockwiseContourIntegral;")
	head := w.source[start:min(end, start+longest)]
	size := len(head) - len(bytes.TrimLeft(head[1:], "#0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"))
	closed := size < len(head) && head[size] == ';'
	if closed {
		size++
	}
	written := string(head[:size])
	switch decoded := html.UnescapeString(written); {
	case decoded == written, needsSemicolon && !closed:
		w.copy(start, start+size)
	case strings.Trim(decoded, spaces) == "":
		w.space()
	default:
		w.replace(start, start+size, strings.TrimLeft(decoded, spaces))
	}
	return size
}

// copy adds a span of the source as it is.
func (w *proseWriter) copy(start, end int) {
	w.closeGap(start)
	w.mark(start, end, false)
	w.text.Write(w.source[start:end])
}

// replace adds text that stands for a span of the source.
func (w *proseWriter) replace(start, end int, text string) {
	w.closeGap(start)
	w.mark(start, end, true)
	w.text.WriteString(text)
}

// closeGap writes the gap that is due. It stands for the byte after the last
// text, and so needs no piece of its own.
func (w *proseWriter) closeGap(next int) {
	if w.gap != 0 && len(w.pieces) > 0 {
		last := int(w.pieces[len(w.pieces)-1].end)
		w.mark(last, min(last+1, next), next == last)
		w.text.WriteByte(w.gap)
	}
	w.gap = 0
}

// mark records where the text that is about to be written comes from.
func (w *proseWriter) mark(start, end int, whole bool) {
	if n := len(w.pieces); n > 0 && !whole && !w.pieces[n-1].whole && int(w.pieces[n-1].end) == start {
		w.pieces[n-1].end = int32(end)
		return
	}
	w.pieces = append(w.pieces, piece{at: int32(w.text.Len()), start: int32(start), end: int32(end), whole: whole})
}
