package text

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// isBlock reports whether an element's tags end a sentence.
func isBlock(name string) bool {
	switch name {
	case "address", "article", "aside", "blockquote", "body", "br", "caption", "center", "dd", "details", "dialog",
		"div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6",
		"header", "hgroup", "hr", "legend", "li", "main", "menu", "nav", "ol", "option", "p", "pre", "section",
		"summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul":
		return true
	}
	return false
}

// holdsNoProse reports whether an element holds code, controls or data, not prose.
func holdsNoProse(name string) bool {
	switch name {
	case "audio", "button", "canvas", "code", "datalist", "iframe", "kbd", "math", "nav", "noembed", "noframes",
		"noscript", "object", "samp", "select", "svg", "template", "textarea", "title", "video", "xmp":
		return true
	}
	return false
}

// isEmbedded reports whether an element takes room in a line, and so parts words.
func isEmbedded(name string) bool {
	switch name {
	case "audio", "button", "canvas", "embed", "iframe", "img", "input", "object", "select", "svg", "textarea", "video":
		return true
	}
	return false
}

func isVoid(name string) bool {
	switch name {
	case "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr":
		return true
	}
	return false
}

// isRaisedLink reports whether two nested elements make the mark of a note, which would
// otherwise stick to the word or the full stop before it.
func isRaisedLink(outer, inner string) bool {
	return outer == "sup" && inner == "a" || outer == "a" && inner == "sup"
}

// endsBefore reports whether an open block's end tag is implied by the start of
// the next block.
func endsBefore(open, next string) bool {
	row := next == "tr" || next == "tbody" || next == "tfoot"
	switch open {
	case "p":
		return next != "br"
	case "li", "option":
		return next == open
	case "dd", "dt":
		return next == "dd" || next == "dt"
	case "td", "th":
		return row || next == "td" || next == "th"
	case "tr":
		return row
	}
	return false
}

// isApparatus reports whether an ARIA or EPUB role marks what stands around a
// book's text.
func isApparatus(role string) bool {
	switch strings.TrimPrefix(role, "doc-") {
	case "backlink", "copyright-page", "cover", "navigation", "noteref", "pagebreak", "titlepage", "toc":
		return true
	}
	return false
}

// hasSilentAttribute reports whether the current tag is hidden, or is a book's
// apparatus.
func hasSilentAttribute(tokens *html.Tokenizer) bool {
	for more := true; more; {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		value = bytes.ToLower(value)
		switch string(key) {
		case "aria-hidden":
			if string(value) == "true" {
				return true
			}
		case "hidden":
			if string(value) != "until-found" {
				return true
			}
		case "style":
			if strings.Contains(strings.Join(strings.Fields(string(value)), ""), "display:none") {
				return true
			}
		case "role", "epub:type":
			if slices.ContainsFunc(strings.Fields(string(value)), isApparatus) {
				return true
			}
		}
	}
	return false
}
