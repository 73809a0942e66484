package book

import (
	"archive/zip"
	"errors"
	"io"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// The guide's names for the pages that stand around a book's text.
const (
	titlePage     = "title-page"
	copyrightPage = "copyright-page"
	contentsPage  = "toc"
)

// A page that the guide names holds a chapter too if it has so many words.
const tooLongForTitle, tooLongForCopyright = 100, 300

var (
	link = regexp.MustCompile(`(?is)<a\s[^<>]*href[^<>]*>(?:[^<]|</?[b-z][^<>]*>)*</a>`)
	// laterHeading matches a heading that follows a paragraph.
	laterHeading = regexp.MustCompile(`(?is)</p>.*<h[1-3]`)
)

// epubPage is a file of the reading order, with the guide's name for it if that
// is one of the three above.
type epubPage struct {
	part  *zip.File
	guide string
}

// epubPackage is the part that lists an EPUB's files and their order.
type epubPackage struct {
	Items []struct {
		ID         string `xml:"id,attr"`
		Href       string `xml:"href,attr"`
		Type       string `xml:"media-type,attr"`
		Properties string `xml:"properties,attr"`
	} `xml:"manifest>item"`
	Spine []struct {
		ID     string `xml:"idref,attr"`
		Linear string `xml:"linear,attr"`
	} `xml:"spine>itemref"`
	Guide []struct {
		Type string `xml:"type,attr"`
		Href string `xml:"href,attr"`
	} `xml:"guide>reference"`
}

// epubChapters returns a chapter for each file in the reading order.
func (a *archive) epubChapters() ([]Chapter, error) {
	parts, err := a.spine()
	if err != nil {
		return nil, err
	}
	chapters := make([]Chapter, len(parts))
	for i, part := range parts {
		err := unpack(part.part, func(content io.Reader) error {
			page, err := io.ReadAll(content)
			chapters[i] = epubChapter(page, part.guide)
			return err
		})
		if err != nil {
			chapters[i] = Chapter{Err: schema.Errorf(schema.UnreadableFile, "the chapter is damaged (%v); export the book again", err)}
		}
	}
	return chapters, nil
}

// epubChapter returns the prose of a page, or none if the page is only what the
// guide calls it.
func epubChapter(page []byte, guide string) Chapter {
	if !utf8.Valid(page) {
		return Chapter{Err: schema.Errorf(schema.InvalidEncoding, "the chapter is locked by DRM or is not UTF-8; use a copy of the book without DRM")}
	}
	prose, err := text.Extract(string(page), schema.FormatHTML)
	if err != nil {
		return Chapter{Err: err}
	}
	read := prose.Text
	if guide == contentsPage {
		read = withoutEntries(page, prose)
	}
	switch guide {
	case copyrightPage:
		if !hasWords(read, tooLongForCopyright) && !laterHeading.Match(page) {
			return Chapter{}
		}
	case titlePage, contentsPage:
		if !hasWords(read, tooLongForTitle) && !stoppedLine.MatchString(read) {
			return Chapter{}
		}
	}
	return Chapter{Text: read}
}

// withoutEntries returns a page's prose less the lines that are one link each.
func withoutEntries(page []byte, prose *text.Prose) string {
	var kept strings.Builder
	links, at := link.FindAllIndex(page, -1), 0
	for line := range strings.Lines(prose.Text) {
		start, end := prose.Source(at, at+len(strings.TrimSuffix(line, "\n")))
		for len(links) > 0 && links[0][1] < end {
			links = links[1:]
		}
		if len(links) == 0 || start < links[0][0] {
			kept.WriteString(line)
		}
		at += len(line)
	}
	return strings.TrimSpace(kept.String())
}

// spine claims the pages of the reading order.
func (a *archive) spine() ([]epubPage, error) {
	var container struct {
		Roots []struct {
			Path string `xml:"full-path,attr"`
		} `xml:"rootfiles>rootfile"`
	}
	if err := a.readIndex("META-INF/container.xml", &container); err != nil {
		return nil, err
	}
	if len(container.Roots) == 0 {
		return nil, errors.New("its container names no package")
	}
	root := container.Roots[0].Path
	var book epubPackage
	if err := a.readIndex(root, &book); err != nil {
		return nil, err
	}
	guide := map[string]string{}
	for _, reference := range book.Guide {
		if name := partName(root, reference.Href); guide[name] != copyrightPage && slices.Contains([]string{titlePage, copyrightPage, contentsPage}, reference.Type) {
			guide[name] = reference.Type
		}
	}
	pages := map[string]string{}
	for _, item := range book.Items {
		name := partName(root, item.Href)
		if slices.Contains(strings.Fields(item.Properties), "nav") {
			guide[name] = contentsPage
		}
		if !strings.HasPrefix(item.Type, "image/") {
			pages[item.ID] = name
		}
	}
	var parts []epubPage
	for _, entry := range book.Spine {
		if name, isPage := pages[entry.ID]; isPage && entry.Linear != "no" {
			part, err := a.claim(name, schema.MaxTextBytes)
			if err != nil {
				return nil, err
			}
			parts = append(parts, epubPage{part, guide[name]})
		}
	}
	return parts, nil
}

// partName returns the name of the part that a link in the package points into.
func partName(root, href string) string {
	href, _, _ = strings.Cut(href, "#")
	if name, err := url.PathUnescape(href); err == nil {
		href = name
	}
	return path.Join(path.Dir(root), href)
}
