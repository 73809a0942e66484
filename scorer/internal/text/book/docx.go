package book

import (
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"unicode"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// maxDOCXDepth is the most elements of a DOCX that may be open at once.
const maxDOCXDepth = 512

// role is what a Word style makes of its text.
type role int

const (
	body role = iota
	// bookTitle stays with the chapter that follows it.
	bookTitle
	chapterHeading
	// notProse is code, or an entry in a table of contents.
	notProse
)

// style is what a Word style does to its text.
type style struct {
	role           role
	hidden, raised bool
}

// isOn reads the value of a switch, which is on if it has none.
func isOn(value string) bool { return value != "0" && value != "false" && value != "off" }

// roleOf knows Word's and Pandoc's styles by their names, which Word keeps in
// English in every locale.
func roleOf(styleName string) role {
	switch name := strings.ToLower(strings.ReplaceAll(styleName, " ", "")); name {
	case "heading1":
		return chapterHeading
	case "title", "subtitle":
		return bookTitle
	case "code", "sourcecode", "verbatimchar", "htmlcode", "htmlpreformatted",
		"tocheading", "toc1", "toc2", "toc3", "toc4", "toc5", "toc6", "toc7", "toc8", "toc9":
		return notProse
	}
	return body
}

// docxChapters returns the body of a Word file, cut before each top heading.
func (a *archive) docxChapters() ([]Chapter, error) {
	main, err := a.mainPart()
	if err != nil {
		return nil, err
	}
	styles, err := a.styles(path.Join(path.Dir(main), "styles.xml"))
	if err != nil {
		return nil, err
	}
	reader := &docxReader{styles: styles}
	if err := a.readXML(main, maxUnpackedBytes, reader.read); err != nil {
		return nil, err
	}
	reader.endChapter()
	return reader.chapters, nil
}

// mainPart returns the name of the part that holds the body.
func (a *archive) mainPart() (string, error) {
	var index struct {
		Relationships []struct {
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		} `xml:"Relationship"`
	}
	if err := a.readIndex("_rels/.rels", &index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	for _, relationship := range index.Relationships {
		if path.Base(relationship.Type) == "officeDocument" {
			return path.Clean(relationship.Target), nil
		}
	}
	return "word/document.xml", nil
}

// styles returns each style by its ID.
func (a *archive) styles(part string) (map[string]style, error) {
	type setting struct {
		Value string `xml:"val,attr"`
	}
	var index struct {
		Styles []struct {
			ID      string   `xml:"styleId,attr"`
			Name    setting  `xml:"name"`
			BasedOn setting  `xml:"basedOn"`
			Outline setting  `xml:"pPr>outlineLvl"`
			Vanish  *setting `xml:"rPr>vanish"`
			Align   *setting `xml:"rPr>vertAlign"`
		} `xml:"style"`
	}
	if err := a.readIndex(part, &index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	styles := map[string]style{}
	for _, written := range index.Styles {
		s := styles[written.BasedOn.Value]
		inherits := written.Outline.Value == "" && s.role == chapterHeading
		if s.role = roleOf(written.Name.Value); s.role == body && (written.Outline.Value == "0" || inherits) {
			s.role = chapterHeading
		}
		if written.Vanish != nil {
			s.hidden = isOn(written.Vanish.Value)
		}
		if written.Align != nil {
			s.raised = written.Align.Value == "superscript"
		}
		styles[written.ID] = s
	}
	return styles, nil
}

// docxReader gathers the chapters of a Word body as it reads with its tracked
// changes accepted.
type docxReader struct {
	styles   map[string]style
	chapters []Chapter
	// text is the current chapter's, and hasBody is set once a line is no heading.
	text    strings.Builder
	hasBody bool
	// runsOn is set if the last paragraph's mark was deleted.
	runsOn bool
	// open holds a paragraph and those of the text boxes in it.
	open []*paragraph
}

type paragraph struct {
	style
	text strings.Builder
	// run is the style of the current run, and inText is set in its <w:t>.
	run                  style
	inText, inProperties bool
	markDeleted          bool
}

func (r *docxReader) read(decoder *xml.Decoder) error {
	// skipTo is the depth of the element being passed over, or 0.
	for depth, skipTo := 0, 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth++; depth > maxDOCXDepth {
				return schema.Errorf(schema.TooLarge, "it nests more than %d elements deep; save it again from Word", maxDOCXDepth)
			}
			if skipTo == 0 && !r.start(token) {
				skipTo = depth
			}
		case xml.EndElement:
			switch skipTo {
			case 0:
				r.end(token.Name.Local)
			case depth:
				skipTo = 0
			}
			depth--
		case xml.CharData:
			if p := r.current(); p != nil && p.inText && skipTo == 0 {
				p.write(strings.ReplaceAll(string(token), "\n", " "))
			}
		}
	}
}

// start takes in an element and reports whether what it holds is wanted.
func (r *docxReader) start(element xml.StartElement) bool {
	switch element.Name.Local {
	case "del", "moveFrom":
		if p := r.current(); p != nil && p.inProperties {
			p.markDeleted = true
		}
		return false
	case "pPrChange", "rPrChange", "Fallback", "oMath", "rt":
		return false
	case "p":
		r.open = append(r.open, &paragraph{})
	}
	p := r.current()
	if p == nil {
		return true
	}
	switch value := attribute(element, "val"); element.Name.Local {
	case "pPr":
		p.inProperties = true
	case "pStyle":
		p.style = r.style(value)
	case "outlineLvl":
		if value == "0" {
			p.role = chapterHeading
		}
	case "r":
		p.run = style{hidden: p.hidden}
	case "rStyle":
		p.run = r.style(value)
		p.run.hidden = p.run.hidden != p.hidden // In Word, one style's hiding undoes the other's.
	case "vanish":
		p.run.hidden = isOn(value)
	case "vertAlign":
		p.run.raised = value == "superscript"
	case "t":
		p.inText = true
	case "tab":
		p.write(" ")
	case "noBreakHyphen":
		p.write("-")
	case "br", "cr":
		if kind := attribute(element, "type"); kind == "page" || kind == "column" {
			p.write(" ")
		} else {
			p.write("\n")
		}
	}
	return true
}

func (r *docxReader) end(name string) {
	switch p := r.current(); {
	case name == "tc", name == "txbxContent":
		r.runsOn = false
	case p == nil:
	case name == "t":
		p.inText = false
	case name == "pPr":
		p.inProperties = false
	case name == "p":
		r.open = r.open[:len(r.open)-1]
		r.add(p)
	}
}

// add puts a paragraph on a line of its own, unless the one before runs on into it.
func (r *docxReader) add(p *paragraph) {
	line := p.text.String()
	if p.role == notProse || !r.runsOn && strings.TrimSpace(line) == "" {
		r.runsOn = false
		return
	}
	if !r.runsOn {
		if p.role == chapterHeading && r.hasBody {
			r.endChapter()
		}
		line = "\n" + strings.TrimLeftFunc(line, unicode.IsSpace)
	}
	if !p.markDeleted {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
	}
	r.text.WriteString(line)
	r.hasBody, r.runsOn = r.hasBody || p.role == body, p.markDeleted
}

func (r *docxReader) endChapter() {
	r.chapters = append(r.chapters, Chapter{Text: strings.TrimSpace(r.text.String())})
	r.text.Reset()
	r.hasBody = false
}

func (r *docxReader) current() *paragraph {
	if len(r.open) == 0 {
		return nil
	}
	return r.open[len(r.open)-1]
}

// style takes the ID of a style that the file does not define for its name.
func (r *docxReader) style(id string) style {
	if defined, is := r.styles[id]; is {
		return defined
	}
	return style{role: roleOf(id)}
}

func (p *paragraph) write(written string) {
	switch {
	case p.run.hidden, p.run.role == notProse:
	case !p.run.raised || !text.IsNoteMark(p.text.String(), written):
		p.text.WriteString(written)
	case strings.ContainsFunc(written, unicode.IsSpace):
		p.text.WriteByte(' ')
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}
