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

var (
	anyTag = regexp.MustCompile(`<[^<>]*>`)
	// pageNumber matches "7", "[Pg vii]" and "Page 7 of 32".
	pageNumber = LazyRegexp(`(?i)^\PL*(?:(?:[\pL\pM]+\PL+)?(?:\p{Nd}+(?:\PL+\pL+\PL+\p{Nd}+)?|[ivxlc]+)[^\pL.!?]*)?$`)
)

// page reads markup into prose. It follows tokens and builds no tree, since a
// tree loses the offsets and reorders misplaced text.
type page struct {
	prose proseWriter
	open  []element
	// counts holds how many of the open elements have each name.
	counts map[string]int
	layout
	// omitted are the spans of the source that are reported although they are not in the prose.
	omitted []Skip
	// drawn is set while the innermost picture has shown text.
	drawn bool
}

// element is an open element.
type element struct {
	name string
	// silent is set where neither it nor what it holds is prose.
	silent bool
	// block indexes the innermost open block, itself included, or is -1.
	block int
	// region is the number of the region that it opened, or 0.
	region int
	// link and deleted are set on those elements and all that they hold.
	link, deleted bool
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
	defer p.noteText(p.prose.text.Len())
	switch {
	case p.innermost().silent:
	case p.innermost().deleted:
		p.omit(Span{start, end}, schema.SkippedDeleted)
	case p.counts["pre"] > 0:
		p.preformatted(start, end, escapes)
	default:
		p.prose.write(start, end, escapes)
	}
}

// omit reports a span of the source that has words, and leaves it out of the prose.
func (p *page) omit(span Span, reason schema.SkipReason) {
	if len(p.omitted) < schema.MaxSentences && bytes.ContainsFunc(p.prose.source[span.Start:span.End], isLetter) {
		p.omitted = append(p.omitted, Skip{Span: span, Reason: reason, Inline: true})
	}
}

// preformatted adds a span whose line breaks count as they do in plain text.
func (p *page) preformatted(start, end int, escapes bool) {
	lines := string(p.prose.source[start:end])
	at := 0
	for stretch := range stretches(lines, schema.BreaksAuto, Rules{}) {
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
	var a attributes
	if hasAttributes {
		a = readAttributes(tokens)
	}
	opened := element{name: name, block: parent.block, link: parent.link || a.link, deleted: parent.deleted || isDeletion(name) && p.isClosed(name, end)}
	hidden := parent.silent || a.hidden || a.pageBreak && (selfClosing || isVoid(name) || p.holdsPageNumber(name, end))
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
	if p.counts["svg"] > 0 && !opened.silent && (name == "text" || name == "tspan" && a.positioned) {
		p.startDrawnLine(name, end)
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
	if !hidden {
		opened.region = p.openRegion(name, a)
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
	return holdsNoProse(name) && p.isClosed(name, at)
}

func (p *page) isClosed(name string, at int) bool {
	_, closed := p.content(name, at)
	return closed
}

// holdsPageNumber reports whether a page break holds no more than its number. Some
// books wrap the page's text in it.
func (p *page) holdsPageNumber(name string, at int) bool {
	content, closed := upToTag(name, p.prose.source[at:min(len(p.prose.source), at+maxSample)])
	return closed && pageNumber().MatchString(sample(content))
}

// startDrawnLine parts a line of an SVG picture's text from the one before. A sentence
// may run over several, so only a capital shows that a new one starts.
func (p *page) startDrawnLine(name string, at int) {
	content, _ := p.content(name, at)
	if p.prose.space(); !p.drawn || name == "text" && IsCapitalized(strings.TrimSpace(sample(content))) {
		p.prose.endSentence()
	}
	p.drawn = true
}

// content returns the source from an offset to the next tag of a name, and
// whether that is an end tag. Stopping at a start tag too keeps the work linear.
func (p *page) content(name string, start int) (content []byte, closed bool) {
	return upToTag(name, p.prose.source[start:])
}

func upToTag(name string, source []byte) (content []byte, closed bool) {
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
	return WithoutTags(string(content[:min(len(content), maxSample)]))
}

// WithoutTags returns a little HTML as text.
func WithoutTags(source string) string {
	return html.UnescapeString(anyTag.ReplaceAllString(source, ""))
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
		if region := p.open[depth].region; region > 0 {
			p.regions[region-1].unclosed = false
		}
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
		if region := p.innermost().region; region > 0 {
			p.closeRegion(region)
		}
		if name == "svg" && p.drawn {
			p.prose.endSentence()
			p.drawn = false
		}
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
