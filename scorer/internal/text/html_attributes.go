package text

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/readlevel/readlevel/schema"
)

// attributes is what a start tag's attributes say of its element.
type attributes struct {
	hidden, pageBreak, link, positioned bool
	// part is what its role says that it is, and named what its class or id suggests.
	part, named part
}

func readAttributes(tokens *html.Tokenizer) (a attributes) {
	for more := true; more; {
		var key, written []byte
		switch key, written, more = tokens.TagAttr(); string(key) {
		case "aria-hidden":
			a.hidden = a.hidden || strings.EqualFold(string(written), "true")
		case "hidden":
			a.hidden = a.hidden || !strings.EqualFold(string(written), "until-found")
		case "style":
			a.hidden = a.hidden || strings.Contains(strings.Join(strings.Fields(strings.ToLower(string(written))), ""), "display:none")
		case "href":
			a.link = true
		case "x", "y", "dy":
			a.positioned = true
		case "role", "epub:type", "itemprop":
			for role := range strings.FieldsSeq(strings.ToLower(string(written))) {
				a.addRole(strings.TrimPrefix(role, "doc-"))
			}
		case "class", "id":
			for name := range strings.FieldsSeq(strings.ReplaceAll(strings.ToLower(string(written)), "_", "-")) {
				a.addName(name, string(key) == "class")
			}
		}
	}
	return a
}

// addRole reads an ARIA or EPUB role.
func (a *attributes) addRole(role string) {
	switch role {
	case "backlink", "navigation", "noteref":
		a.hidden = true
	case "pagebreak":
		a.pageBreak = true
	case "main":
		a.part = mainPart
	case "articlebody", "sidebar", "tip", "notice", "example", "pullquote", "epigraph":
		a.part = contentPart
	case "banner", "contentinfo", "complementary", "search", "dialog", "alertdialog", "menu", "menubar", "pageheader", "pagefooter":
		a.part = part(schema.SkippedBoilerplate)
	case "note", "footnote", "footnotes", "endnote", "endnotes", "rearnote", "rearnotes", "annotation", "marginalia", "bibliography", "biblioentry":
		a.part = part(schema.SkippedNote)
	case "index", "toc", "landmarks", "loi", "lot", "page-list", "pagelist":
		a.part = part(schema.SkippedIndex)
	case "copyright-page", "imprint", "colophon", "imprimatur", "cover", "titlepage", "halftitlepage", "seriespage":
		a.part = part(schema.SkippedImprint)
	case "credit", "credits", "other-credits", "contributors":
		a.part = part(schema.SkippedCredits)
	}
}

// addName reads a class or an id. An id is often made from a heading, so only all of it counts.
func (a *attributes) addName(name string, isClass bool) {
	if first, _, _ := strings.Cut(name, "-"); isClass && first != "has" && first != "no" && first != "with" && first != "tag" && first != "category" {
		switch last := name[strings.LastIndexByte(name, '-')+1:]; last {
		case "footer", "sidebar", "breadcrumb", "breadcrumbs", "navbar", "footnote", "footnotes", "endnote", "endnotes", "byline", "copyright", "credit", "credits":
			name = last
		}
		if first == "footer" || strings.Contains(name, "-footer-") {
			name = "footer"
		}
	}
	switch name {
	case "sr-only", "screen-reader-text", "visually-hidden", "skip-link", "mw-editsection", "noprint", "headerlink",
		"footnote-ref", "footnote-back", "noteref", "fnanchor":
		a.hidden = a.hidden || isClass
	case "pagenum", "pageno", "page-number", "pagebreak":
		a.pageBreak = true
	case "entry-content", "post-content", "article-body", "article-content", "mw-parser-output":
		a.named = contentPart
	case "header", "site-header", "masthead":
		a.named = headerPart
	case "comments", "comments-area", "comment-list", "related-posts", "related-articles", "related-news", "related-stories":
		a.named = listingPart
	case "footer", "sidebar", "breadcrumb", "breadcrumbs", "navbar", "navbox", "main-menu", "topbar", "top-bar", "pagination", "widget-area",
		"share-buttons", "social-share", "social-links", "sharedaddy", "newsletter-signup", "cookie-banner", "cookie-notice", "cookie-consent",
		"advertisement", "advert", "ad-banner", "adsbygoogle", "ads", "catlinks", "hatnote", "pg-boilerplate":
		a.named = part(schema.SkippedBoilerplate)
	case "footnote", "footnotes", "endnote", "endnotes", "sidenote", "marginnote", "reflist", "references", "transnote":
		a.named = part(schema.SkippedNote)
	case "toc", "table-of-contents":
		a.named = part(schema.SkippedIndex)
	case "byline", "credit", "credits", "entry-meta", "post-meta":
		a.named = part(schema.SkippedCredits)
	case "copyright", "copyright-page", "imprint", "colophon":
		a.named = part(schema.SkippedImprint)
	}
}
