package book

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// epub is what an EPUB's package and navigation say of its pages.
type epub struct {
	// spine names the pages in reading order.
	spine []spinePage
	// contents is the table of contents.
	contents []link
	// roles gives the names, such as "colophon", that the guide and the landmarks have for pages.
	roles map[string][]string
}

type spinePage struct {
	name   string
	linear bool
}

// link is an entry of a table of contents or of the landmarks.
type link struct {
	title, page, fragment, role string
	depth                       int
}

func newLink(from, href string) link {
	_, fragment, _ := strings.Cut(href, "#")
	if plain, err := url.PathUnescape(fragment); err == nil {
		fragment = plain
	}
	return link{page: partName(from, href), fragment: fragment}
}

type manifestItem struct {
	ID         string `xml:"id,attr"`
	Href       string `xml:"href,attr"`
	Type       string `xml:"media-type,attr"`
	Properties string `xml:"properties,attr"`
	Fallback   string `xml:"fallback,attr"`
}

func (i manifestItem) isPicture() bool {
	return strings.HasPrefix(i.Type, "image/") && i.Type != "image/svg+xml"
}

// packageFile is the part that lists an EPUB's files and their order.
type packageFile struct {
	Items []manifestItem `xml:"manifest>item"`
	Spine []struct {
		ID     string `xml:"idref,attr"`
		Linear string `xml:"linear,attr"`
	} `xml:"spine>itemref"`
	Guide []struct {
		Type string `xml:"type,attr"`
		Href string `xml:"href,attr"`
	} `xml:"guide>reference"`
}

func readPackage(a *archive) (*epub, error) {
	var container struct {
		Roots []struct {
			Path string `xml:"full-path,attr"`
		} `xml:"rootfiles>rootfile"`
	}
	if err := a.readIndex("meta-inf/container.xml", &container); err != nil {
		return nil, err
	}
	if len(container.Roots) == 0 {
		return nil, errors.New("its container names no package")
	}
	root := partName("", container.Roots[0].Path)
	var listed packageFile
	if err := a.readIndex(root, &listed); err != nil {
		return nil, err
	}
	book, items := &epub{roles: map[string][]string{}}, map[string]manifestItem{}
	for _, reference := range listed.Guide {
		name := partName(root, reference.Href)
		book.roles[name] = append(book.roles[name], strings.TrimPrefix(reference.Type, "other."))
	}
	var nav, ncx string
	for _, item := range listed.Items {
		switch items[item.ID] = item; {
		case slices.Contains(strings.Fields(item.Properties), "nav"):
			nav = partName(root, item.Href)
		case item.Type == "application/x-dtbncx+xml":
			ncx = partName(root, item.Href)
		}
	}
	for _, entry := range listed.Spine {
		item := items[entry.ID]
		if item.isPicture() {
			item = items[item.Fallback]
		}
		if item.Href != "" && !item.isPicture() {
			book.spine = append(book.spine, spinePage{partName(root, item.Href), entry.Linear != "no"})
		}
	}
	book.roles[nav] = append(book.roles[nav], "toc")
	for _, name := range []string{nav, ncx} {
		if len(book.contents) > 1 {
			break
		}
		// A book whose navigation is missing or broken is still read, and divided at its headings.
		err := a.readXML(name, maxIndexBytes, func(part *xmlPart) error { return book.readNavigation(part, name) })
		if limit, is := errors.AsType[*schema.Error](err); is {
			return nil, limit
		}
	}
	return book, nil
}

// readNavigation reads the lists of an EPUB 3 navigation page, or of an EPUB 2 NCX file.
func (b *epub) readNavigation(part *xmlPart, name string) error {
	part.elementsLeft, b.contents = maxIndexElements, nil
	var list string
	var entry link
	var title strings.Builder
	for depth, inTitle := -1, false; ; {
		token, err := part.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			switch token.Name.Local {
			case "nav":
				list = cmp.Or(attribute(token, "type"), strings.TrimPrefix(attribute(token, "role"), "doc-"), "toc")
			case "navMap":
				list = "toc"
			case "li", "navPoint":
				depth++
			case "a", "navLabel":
				entry, inTitle = newLink(name, attribute(token, "href")), true
				entry.role = attribute(token, "type")
				title.Reset()
			case "content":
				b.addLink(list, newLink(name, attribute(token, "src")), title.String(), depth)
			}
		case xml.EndElement:
			switch token.Name.Local {
			case "nav", "navMap":
				list = ""
			case "li", "navPoint":
				depth--
			case "a":
				b.addLink(list, entry, title.String(), depth)
				fallthrough
			case "navLabel":
				inTitle = false
			}
		case xml.CharData:
			if inTitle {
				title.Write(token)
			}
		}
	}
}

func (b *epub) addLink(list string, entry link, title string, depth int) {
	switch entry.title, entry.depth = strings.TrimSpace(title), depth; {
	case slices.Contains(strings.Fields(list), "toc"):
		b.contents = append(b.contents, entry)
	case list == "landmarks" && entry.fragment == "":
		b.roles[entry.page] = append(b.roles[entry.page], strings.Fields(entry.role)...)
	}
}
