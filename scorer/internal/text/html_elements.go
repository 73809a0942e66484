package text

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
	case "audio", "button", "canvas", "code", "datalist", "desc", "iframe", "kbd", "math", "metadata", "nav", "noembed", "noframes",
		"noscript", "object", "samp", "select", "template", "textarea", "title", "video", "xmp":
		return true
	}
	return false
}

func isHeading(name string) bool {
	return len(name) == 2 && name[0] == 'h' && '1' <= name[1] && name[1] <= '6'
}

// isDeletion reports whether an element's text is struck out.
func isDeletion(name string) bool { return name == "del" || name == "s" || name == "strike" }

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
