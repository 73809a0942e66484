package book

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
)

// maxPerPage bounds the headings and the drawings that are noted of one page.
const maxPerPage = 2 * maxChapters

// structure is what a page's markup says of its place in the book. Offsets are into its source.
type structure struct {
	// anchors has the offset of each fragment that the table of contents links to.
	anchors  map[string]int
	headings []heading
	// roles are the page's own names for itself, on its body or its SVG element.
	roles []string
	// drawings are the links to the SVG files that the page shows.
	drawings []string
}

type heading struct{ start, end, depth int }

func findStructure(source string, entries []link) structure {
	s, wanted := structure{anchors: map[string]int{"": 0}}, map[string]bool{}
	for _, entry := range entries {
		wanted[entry.fragment] = entry.fragment != ""
	}
	tokens := html.NewTokenizer(strings.NewReader(source))
	for at, size, elements := 0, 0, 0; ; at += size {
		kind := tokens.Next()
		size = len(tokens.Raw())
		if kind == html.ErrorToken {
			return s
		} else if kind == html.TextToken {
			continue
		}
		name, more := tokens.TagName()
		isHeading := len(name) == 2 && name[0] == 'h' && name[1] >= '1' && name[1] <= '3' && len(s.headings) < maxPerPage
		switch {
		case kind == html.SelfClosingTagToken:
			tokens.NextIsNotRawText() // XHTML writes <title/> and <script/>.
		case kind == html.StartTagToken && isHeading:
			s.headings = append(s.headings, heading{at, at, int(name[1] - '1')})
		case kind == html.EndTagToken && isHeading && len(s.headings) > 0:
			s.headings[len(s.headings)-1].end = at
		}
		if kind == html.StartTagToken {
			elements++
		}
		for isRoot := string(name) == "body" || elements == 1; more; {
			var key, value []byte
			key, value, more = tokens.TagAttr()
			switch string(key) {
			case "id", "xml:id", "name":
				if wanted[string(value)] {
					s.anchors[string(value)], wanted[string(value)] = at, false
				}
			case "epub:type":
				if isRoot && len(s.roles) == 0 {
					s.roles = strings.Fields(string(value[:min(len(value), 256)]))
				}
			case "src", "data", "xlink:href":
				if bytes.HasSuffix(value, []byte(".svg")) && len(s.drawings) < maxPerPage {
					s.drawings = append(s.drawings, string(value))
				}
			}
		}
	}
}
