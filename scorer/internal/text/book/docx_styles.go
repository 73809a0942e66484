package book

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// maxStyleDepth ends a chain of styles that are based on each other in a circle.
const maxStyleDepth = 32

// style is what a Word style does to its text.
type style struct {
	// heading is the outline level from 1, or 0 for body text.
	heading int
	// skip is set for text that is not prose.
	skip                    schema.SkipReason
	hidden, raised, dropCap bool
}

// styles holds each style by its ID.
type styles map[string]style

// byID takes the ID of a style that the file does not define for its name.
func (s styles) byID(id string) style {
	if defined, is := s[id]; is {
		return defined
	}
	return style{}.named(id)
}

// named applies what follows from the name of one of Word's or Pandoc's styles. Word
// keeps these names in English in every locale.
func (s style) named(name string) style {
	name = strings.ToLower(strings.ReplaceAll(name, " ", ""))
	kind := strings.TrimRight(name, "123456789")
	switch kind {
	case "heading":
		s.heading, _ = strconv.Atoi(name[len(kind):]) // With no number it is LibreOffice's base of headings.
	case "title", "subtitle":
		s.heading = 0
	case "code", "sourcecode", "verbatimchar", "htmlcode", "htmlpreformatted":
		s.skip = schema.SkippedCode
	case "toc", "tocheading", "contents", "contentsheading", "tableoffigures", "indexheading":
		s.skip = schema.SkippedIndex
	case "bibliography":
		s.skip = schema.SkippedNote
	case "placeholdertext":
		s.skip = schema.SkippedSyntax
	}
	return s
}

// headingOf reads an outline level, of which 9 is body text.
func headingOf(outlineLevel string) int {
	if level, err := strconv.Atoi(outlineLevel); err == nil && level >= 0 && level < 9 {
		return level + 1
	}
	return 0
}

// isOn reads the value of a switch, which is on if it has none.
func isOn(value string) bool { return value != "0" && value != "false" && value != "off" }

func isDropCap(value string) bool { return cmp.Or(value, "none") != "none" }

type setting struct {
	Value string `xml:"val,attr"`
}

type writtenStyle struct {
	ID      string   `xml:"styleId,attr"`
	Name    setting  `xml:"name"`
	BasedOn setting  `xml:"basedOn"`
	Outline *setting `xml:"pPr>outlineLvl"`
	Frame   *struct {
		DropCap string `xml:"dropCap,attr"`
	} `xml:"pPr>framePr"`
	Vanish *setting `xml:"rPr>vanish"`
	Align  *setting `xml:"rPr>vertAlign"`
}

func readStyles(a *archive, part string) (styles, error) {
	var index struct {
		Styles []writtenStyle `xml:"style"`
	}
	if err := ifPresent(a.readIndex(part, &index)); err != nil {
		return nil, err
	}
	written, resolved := map[string]*writtenStyle{}, styles{}
	for i := range index.Styles {
		written[index.Styles[i].ID] = &index.Styles[i]
	}
	delete(written, "")
	for id := range written {
		resolved[id] = resolveStyle(written, id, 0)
	}
	return resolved, nil
}

// resolveStyle returns a style with what it inherits, wherever its parent is listed.
func resolveStyle(all map[string]*writtenStyle, id string, depth int) style {
	written := all[id]
	if written == nil || depth == maxStyleDepth {
		return style{}.named(id)
	}
	s := resolveStyle(all, written.BasedOn.Value, depth+1)
	if written.Outline != nil {
		s.heading = headingOf(written.Outline.Value)
	}
	if written.Frame != nil {
		s.dropCap = isDropCap(written.Frame.DropCap)
	}
	if written.Vanish != nil {
		s.hidden = isOn(written.Vanish.Value)
	}
	if written.Align != nil {
		s.raised = written.Align.Value == "superscript"
	}
	return s.named(written.Name.Value)
}
