package text

import (
	"bytes"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/readlevel/readlevel/schema"
)

// maxHTMLDepth is the most elements that may be open at once.
const maxHTMLDepth = 512

var anyTag = regexp.MustCompile(`<[^<>]*>`)

// page reads markup into prose. It follows tokens and builds no tree, since a
// tree loses the offsets and reorders misplaced text.
type page struct {
	prose proseWriter
	open  []element
	// counts holds how many of the open elements have each name.
	counts map[string]int
}

// element is an open element.
type element struct {
	name string
	// silent is set where neither it nor what it holds is prose.
	silent bool
	// block indexes the innermost open block, itself included, or is -1.
	block int
}

func newPage(source []byte) *page {
	return &page{prose: proseWriter{source: source}, counts: map[string]int{}}
}

// readHTML reads a span of the source.
func (p *page) readHTML(start, end int) error {
	tokens := html.NewTokenizer(bytes.NewReader(p.prose.source[start:end]))
	tokens.AllowCDATA(true)
	for at := start; ; {
		if err := checkAttributes(p.prose.source[at:end]); err != nil {
			return err
		}
		kind := tokens.Next()
		size := len(tokens.Raw())
		switch kind {
		case html.ErrorToken:
			return nil
		case html.TextToken:
			inner, isCDATA := bytes.CutPrefix(tokens.Raw(), []byte("<![CDATA["))
			from := at + size - len(inner)
			if isCDATA {
				inner = bytes.TrimSuffix(inner, []byte("]]>"))
			}
			p.text(from, from+len(inner), false)
		case html.StartTagToken, html.SelfClosingTagToken:
			if err := p.startTag(tokens, at+size, kind == html.SelfClosingTagToken); err != nil {
				return err
			}
		case html.EndTagToken:
			name, _ := tokens.TagName()
			p.endTag(string(name))
		}
		at += size
	}
}

// text adds a span that holds no tags, if it is prose.
func (p *page) text(start, end int, escapes bool) {
	switch {
	case p.innermost().silent:
	case p.counts["pre"] > 0:
		p.preformatted(start, end, escapes)
	default:
		p.prose.write(start, end, escapes)
	}
}

// preformatted adds a span whose line breaks count as they do in plain text.
func (p *page) preformatted(start, end int, escapes bool) {
	lines := string(p.prose.source[start:end])
	at := 0
	for stretch := range stretches(lines, schema.BreaksAuto) {
		stretch = stretch.trimmed(lines)
		p.lineBreak(start+at, start+stretch.Start, escapes)
		p.prose.write(start+stretch.Start, start+stretch.End, escapes)
		at = stretch.End
	}
	p.lineBreak(start+at, end, escapes)
}

// lineBreak adds what lies between two stretches of preformatted text.
func (p *page) lineBreak(start, end int, escapes bool) {
	if bytes.ContainsFunc(p.prose.source[start:end], isLineEnd) {
		p.prose.endSentence()
	}
	p.prose.write(start, end, escapes)
}

// startTag reads a start tag that ends at an offset.
func (p *page) startTag(tokens *html.Tokenizer, end int, selfClosing bool) error {
	written, hasAttributes := tokens.TagName()
	name := string(written)
	if isBlock(name) {
		for p.innermost().block >= 0 && endsBefore(p.open[p.innermost().block].name, name) {
			p.closeTo(p.innermost().block)
		}
	}
	parent := p.innermost()
	opened := element{name: name, block: parent.block}
	hidden := parent.silent || (hasAttributes && hasSilentAttribute(tokens))
	opened.silent = hidden || isRaisedLink(parent.name, name) || p.opensNoProse(name, end)
	if isBlock(name) {
		opened.block = len(p.open)
		if !hidden {
			p.prose.endSentence()
		}
	}
	if isEmbedded(name) && !parent.silent {
		p.prose.space()
	}
	if selfClosing || isVoid(name) || holdsNoProse(name) && !opened.silent {
		tokens.NextIsNotRawText() // XHTML writes <title/> and <script/>.
		return nil
	}
	if len(p.open) > maxHTMLDepth/2 && !isBlock(name) && !isBlock(parent.name) && !parent.silent {
		p.closeTo(len(p.open) - 1) // Old pages never close <font> or <a name>, and are flat for all that.
	}
	if len(p.open) == maxHTMLDepth {
		return schema.Errorf(schema.TooLarge, "the HTML nests more than %d elements deep; close its tags or flatten it", maxHTMLDepth)
	}
	p.open = append(p.open, opened)
	p.counts[name]++
	return nil
}

// opensNoProse reports whether what follows a start tag, up to its end tag, is
// not prose. Most elements hold nothing if they are left unclosed, so that they
// cannot hide the rest of the page.
func (p *page) opensNoProse(name string, at int) bool {
	switch name {
	case "script", "style", "rp", "rt":
		return true
	case "pre":
		content, _ := p.content(name, at)
		return !readsAsProse(sample(content))
	case "sup":
		content, closed := p.content(name, at)
		raised := sample(content)
		isMark := closed && len(content) <= maxSample && IsNoteMark(p.prose.text.String(), raised)
		if isMark && strings.ContainsFunc(raised, isBlank) {
			p.prose.space()
		}
		return isMark
	}
	if !holdsNoProse(name) {
		return false
	}
	_, closed := p.content(name, at)
	return closed
}

// content returns the source from an offset to the next tag of a name, and
// whether that is an end tag. Stopping at a start tag too keeps the work linear.
func (p *page) content(name string, start int) (content []byte, closed bool) {
	source := p.prose.source[start:]
	for at := 0; ; {
		distance := bytes.IndexByte(source[at:], '<')
		if distance < 0 {
			return source, false
		}
		at += distance + 1
		tag, closes := bytes.CutPrefix(source[at:], []byte("/"))
		if n := len(name); len(tag) > n && strings.IndexByte(spaces+"/>", tag[n]) >= 0 && bytes.EqualFold(tag[:n], []byte(name)) {
			return source[:at-1], closes
		}
	}
}

// sample returns the start of some HTML as text.
func sample(content []byte) string {
	return html.UnescapeString(string(anyTag.ReplaceAll(content[:min(len(content), maxSample)], nil)))
}

// endTag closes the innermost element of a name and all that was left open in it.
func (p *page) endTag(name string) {
	hidden := p.innermost().silent
	if p.counts[name] > 0 {
		depth := len(p.open) - 1
		for p.open[depth].name != name {
			depth--
		}
		hidden = p.open[depth].silent
		p.closeTo(depth)
	}
	if isBlock(name) && !hidden {
		p.prose.endSentence()
	}
}

// closeTo leaves at most depth elements open.
func (p *page) closeTo(depth int) {
	for len(p.open) > depth {
		name := p.innermost().name
		if p.counts[name]--; p.counts[name] == 0 {
			delete(p.counts, name)
		}
		p.open = p.open[:len(p.open)-1]
	}
}

func (p *page) innermost() element {
	if len(p.open) == 0 {
		return element{block: -1}
	}
	return p.open[len(p.open)-1]
}
