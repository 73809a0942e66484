package book

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// story reads a part of a Word file that holds paragraphs, as it reads with its
// tracked changes accepted.
type story struct {
	*docx
	// skips has, for each open element, why its text is not prose, or "".
	skips []schema.SkipReason
	// open holds a paragraph and those of the text boxes in it.
	open   []*paragraph
	fields fields
	// runOn is the last paragraph, if that continues in the next: it was a drop cap, or
	// its mark was deleted.
	runOn *paragraph
	// pending counts the bytes that paragraphs and fields hold.
	pending int
}

type paragraph struct {
	style
	text strings.Builder
	// asides are the paragraph's runs that are not prose. They follow it on lines of their own.
	asides []*aside
	// run is the style of the current run.
	run                                 style
	inText, inInstruction, inProperties bool
	markDeleted                         bool
}

type aside struct {
	reason schema.SkipReason
	// at is how long the paragraph's text was when the aside began.
	at   int
	text strings.Builder
}

// asideBytes is about what an aside takes apart from its text.
const asideBytes = 64

// readStory writes a part's paragraphs. With a reason, all of them are skipped.
func (d *docx) readStory(name string, skip schema.SkipReason) error {
	s := &story{docx: d, skips: []schema.SkipReason{skip}}
	if err := d.readXML(name, maxUnpackedBytes, s.read); err != nil {
		return err
	}
	s.flush()
	d.out.add(s.fields.unclosedText(), skip)
	return nil
}

func (s *story) read(part *xmlPart) error {
	// ignored is the depth of the element being passed over, or 0.
	for ignored := 0; s.out.fits(s.pending); {
		token, err := part.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		switch token := token.(type) {
		case xml.StartElement:
			if ignored == 0 && isIgnored(token.Name.Local) {
				ignored = part.depth
			} else if ignored == 0 {
				s.skips = append(s.skips, s.skip())
				err = s.start(token)
			}
		case xml.EndElement:
			if ignored == 0 {
				s.end(token.Name.Local)
				s.skips = s.skips[:len(s.skips)-1]
			} else if part.depth < ignored {
				ignored = 0
			}
		case xml.CharData:
			if p := s.current(); p != nil && ignored == 0 && p.inText {
				s.write(p, strings.ReplaceAll(string(token), "\n", " "))
			} else if p != nil && p.inInstruction {
				s.fields.instruct(string(token))
			}
		}
		if err != nil {
			return err
		}
	}
	return s.out.err
}

// isIgnored reports whether an element holds old formatting, a second copy of text, or a reading aid.
func isIgnored(name string) bool {
	switch name {
	case "pPrChange", "rPrChange", "Fallback", "rt", "tabs":
		return true
	}
	return false
}

func (s *story) skip() schema.SkipReason { return s.skips[len(s.skips)-1] }

// skipWithin marks the text of the element that is so many levels above the current one.
func (s *story) skipWithin(levels int, reason schema.SkipReason) {
	at := max(len(s.skips)-1-levels, 1)
	s.skips[at] = cmp.Or(s.skips[at], reason)
}

func (s *story) start(element xml.StartElement) error {
	switch name, value := element.Name.Local, attribute(element, "val"); name {
	case "p":
		p := cmp.Or(s.runOn, &paragraph{})
		s.open, s.runOn, p.style, p.markDeleted = append(s.open, p), nil, style{}, false
	case "del", "moveFrom":
		s.skipWithin(0, schema.SkippedDeleted)
	case "oMath":
		s.skipWithin(0, schema.SkippedCode)
	case "showingPlcHdr": // It lies in the properties of a content control.
		if isOn(value) {
			s.skipWithin(2, schema.SkippedSyntax)
		}
	case "docPartGallery":
		s.skipWithin(3, map[string]schema.SkipReason{"Table of Contents": schema.SkippedIndex, "Bibliographies": schema.SkippedNote}[value])
	case "fldSimple":
		s.skipWithin(0, skipOfField(attribute(element, "instr")))
	case "fldChar":
		s.fields.mark(attribute(element, "fldCharType"))
	case "altChunk":
		id := attribute(element, "id")
		if at := slices.IndexFunc(s.related, func(r relationship) bool { return r.ID == id }); at >= 0 {
			s.flush()
			return s.readChunk(s.related[at].Target, s.skip())
		}
		return errors.New("an embedded part is missing")
	}
	if p := s.current(); p != nil {
		s.startInParagraph(p, element)
	}
	return nil
}

func (s *story) startInParagraph(p *paragraph, element xml.StartElement) {
	switch value := attribute(element, "val"); element.Name.Local {
	case "pPr":
		p.inProperties = true
	case "pStyle":
		p.style = s.styles.byID(value)
	case "outlineLvl":
		p.heading = headingOf(value)
	case "framePr":
		p.dropCap = isDropCap(attribute(element, "dropCap"))
	case "del", "moveFrom":
		p.markDeleted = p.markDeleted || p.inProperties
	case "r":
		p.run = style{hidden: p.hidden}
	case "rStyle":
		p.run = s.styles.byID(value)
		p.run.hidden = p.run.hidden != p.hidden // In Word, one style's hiding undoes the other's.
	case "vanish":
		p.run.hidden = isOn(value)
	case "vertAlign":
		p.run.raised = value == "superscript"
	case "t", "delText":
		p.inText = true
	case "instrText":
		p.inInstruction = true
	case "tab", "ptab":
		s.write(p, " ")
	case "noBreakHyphen":
		s.write(p, "-")
	case "br", "cr":
		if kind := attribute(element, "type"); kind == "page" || kind == "column" {
			s.write(p, " ")
		} else {
			s.write(p, "\n")
		}
	}
}

func (s *story) end(name string) {
	switch p := s.current(); {
	case name == "tc", name == "txbxContent":
		s.flush()
	case p == nil:
	case name == "t", name == "delText", name == "instrText":
		p.inText, p.inInstruction = false, false
	case name == "pPr":
		p.inProperties = false
	case name == "p":
		s.open = s.open[:len(s.open)-1]
		s.fields.withhold("\n")
		s.flush()
		if s.runOn = p; !p.markDeleted && !p.dropCap {
			s.flush()
		}
	}
}

func (s *story) current() *paragraph {
	if len(s.open) == 0 {
		return nil
	}
	return s.open[len(s.open)-1]
}

// write adds text of the current run to its paragraph.
func (s *story) write(p *paragraph, written string) {
	skip := cmp.Or(s.skip(), s.fields.skip(), p.skip, p.run.skip)
	if p.run.hidden {
		skip = cmp.Or(skip, schema.SkippedHidden)
	}
	if skip == "" && p.run.raised && text.IsNoteMark(p.text.String(), written) {
		written = strings.Map(keepSpace, written)
	}
	s.pending += len(written)
	switch n := len(p.asides); {
	case s.fields.withhold(written):
	case skip == "":
		p.text.WriteString(written)
	case n == 0 || p.asides[n-1].reason != skip || p.asides[n-1].at != p.text.Len():
		p.asides, s.pending = append(p.asides, &aside{reason: skip, at: p.text.Len()}), s.pending+asideBytes
		fallthrough
	default:
		p.asides[len(p.asides)-1].text.WriteString(written)
	}
}

func keepSpace(r rune) rune {
	if unicode.IsSpace(r) {
		return r
	}
	return -1
}

// flush writes the last paragraph.
func (s *story) flush() {
	p := s.runOn
	if p == nil {
		return
	}
	line := p.text.String()
	if p.heading > 0 && strings.TrimSpace(line) != "" {
		s.out.headings = append(s.out.headings, newMark(line, s.out.next(), p.heading-1))
	}
	s.out.add(line, "")
	s.runOn, s.pending = nil, s.pending-len(line)
	for _, aside := range p.asides {
		if s.pending -= aside.text.Len() + asideBytes; text.HasLetter(aside.text.String()) {
			s.out.add(aside.text.String(), aside.reason)
		}
	}
}
