package pdf

import (
	"sort"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// An outline may run in a circle, so its size and depth are bounded.
const (
	maxBookmarks     = 10_000
	maxBookmarkDepth = 3
	maxTitleBytes    = 1 << 10
)

// outline returns the bookmarks that point to a page. A file whose outline is damaged has none.
func (s *session) outline() (bookmarks []Bookmark) {
	left := maxBookmarks
	var walk func(parent *references.FPDF_BOOKMARK, depth int)
	walk = func(parent *references.FPDF_BOOKMARK, depth int) {
		next := call(s, s.FPDFBookmark_GetFirstChild, requests.FPDFBookmark_GetFirstChild{Document: s.document, Bookmark: parent}).Bookmark
		for ; next != nil && left > 0; next = call(s, s.FPDFBookmark_GetNextSibling, requests.FPDFBookmark_GetNextSibling{Document: s.document, Bookmark: *next}).Bookmark {
			left--
			if bookmark, err := s.bookmark(*next, depth); err == nil && bookmark.page >= 0 {
				bookmarks = append(bookmarks, bookmark)
			}
			if depth < maxBookmarkDepth {
				walk(next, depth+1)
			}
		}
	}
	if walk(nil, 0); left <= 0 {
		return nil
	}
	return bookmarks
}

// bookmark does not fail the session, since the binding reports a missing title or page as an error.
func (s *session) bookmark(ref references.FPDF_BOOKMARK, depth int) (Bookmark, error) {
	title, err := s.FPDFBookmark_GetTitle(&requests.FPDFBookmark_GetTitle{Bookmark: ref})
	if err != nil {
		return Bookmark{}, err
	}
	target, err := s.FPDFBookmark_GetDest(&requests.FPDFBookmark_GetDest{Document: s.document, Bookmark: ref})
	if err != nil || target.Dest == nil {
		return Bookmark{page: -1}, err
	}
	page, err := s.FPDFDest_GetDestPageIndex(&requests.FPDFDest_GetDestPageIndex{Document: s.document, Dest: *target.Dest})
	if err != nil {
		return Bookmark{}, err
	}
	return Bookmark{Title: strings.Clone(title.Title[:min(len(title.Title), maxTitleBytes)]), Depth: depth, page: page.Index}, nil
}

// locate points each bookmark to the paragraph on its page that has its title, or else to the page's first.
func locate(bookmarks []Bookmark, paragraphs []Paragraph) []Bookmark {
	const mostOnAPage = 200
	var prose []int
	for i, p := range paragraphs {
		if p.Skip == "" {
			prose = append(prose, i)
		}
	}
	for i := range bookmarks {
		b := &bookmarks[i]
		onward := prose[sort.Search(len(prose), func(at int) bool { return paragraphs[prose[at]].page >= b.page }):]
		if b.Paragraph = len(paragraphs); len(onward) > 0 {
			b.Paragraph = onward[0]
		}
		title := only(b.Title, unicode.Letter, unicode.Digit)
		for _, at := range onward[:min(len(onward), mostOnAPage)] {
			if p := paragraphs[at]; p.page == b.page && len(p.Text) <= maxTitleBytes && strings.EqualFold(only(p.Text, unicode.Letter, unicode.Digit), title) {
				b.Paragraph = at
				break
			}
		}
	}
	return bookmarks
}
