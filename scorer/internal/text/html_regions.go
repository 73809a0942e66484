package text

import (
	"cmp"
	"slices"
	"strings"

	"github.com/readlevel/readlevel/schema"
)

// part says what an element is to its page: one of these, or a reason to skip it.
type part string

const (
	// mainPart holds all of the page's prose, and contentPart some of it.
	mainPart    part = "main"
	contentPart part = "content"
	// headerPart is a site's or a chapter's header.
	headerPart part = "header"
	// listingPart is boilerplate that holds articles, such as comments.
	listingPart part = "listing"
)

const (
	// menuLinks is how many links in a row, with no other words, make a menu.
	menuLinks = 3
	// choiceWords is the mean length from which links that are paragraphs are a story's choices.
	choiceWords = 3
	// openingWords is the length from which a sentence under a title is more than a site's motto.
	openingWords = 7
)

// region is the text of an element that is a part of its page.
type region struct {
	Span
	part   part
	inline bool
	// guessed is set if only its class or id says what it is.
	guessed bool
	// nested is set if it lies in the page's content or in a section of it.
	nested bool
	// unclosed is set on a footer or the like until its own end tag is read.
	unclosed bool
	// The page's counts when it opened, and once it has closed, those within it.
	landmarks
}

// landmarks counts the elements that show what a region is.
type landmarks struct{ mains, articles, titles, headings, links int }

func (l landmarks) since(earlier landmarks) landmarks {
	return landmarks{l.mains - earlier.mains, l.articles - earlier.articles, l.titles - earlier.titles, l.headings - earlier.headings, l.links - earlier.links}
}

// layout gathers the regions of a page.
type layout struct {
	regions []region
	seen    landmarks
	// isSite is set by an element that a chapter of a book lacks.
	isSite bool
	// menu is the run of links that the text ends in, menuSize their number, and menuLink
	// the last one's place among the page's links.
	menu               Span
	menuSize, menuLink int
	// menuInParagraphs is set if each of those links lies in a paragraph.
	menuInParagraphs bool
}

func partOf(name string) part {
	switch name {
	case "main":
		return mainPart
	case "article":
		return contentPart
	case "header":
		return headerPart
	case "footer", "aside", "dialog":
		return part(schema.SkippedBoilerplate)
	case "address":
		return part(schema.SkippedAddress)
	}
	return ""
}

// openRegion notes a start tag, and returns the number of the region that it opens, or 0.
func (p *page) openRegion(name string, a attributes) int {
	r := region{Span: Span{Start: p.prose.text.Len()}, part: cmp.Or(a.part, partOf(name)), inline: !isBlock(name)}
	if r.part == "" && name != "html" && name != "body" && !isHeading(name) || r.part == part(schema.SkippedBoilerplate) && a.named == part(schema.SkippedNote) {
		r.part, r.guessed = a.named, true
	}
	p.seen.mains += count(r.part == mainPart || r.part == contentPart && r.guessed)
	p.seen.articles += count(name == "article")
	p.seen.titles += count(name == "h1")
	p.seen.headings += count(isHeading(name))
	p.seen.links += count(a.link || name == "nav" || name == "form")
	p.isSite = p.isSite || r.part == mainPart || name == "article" || name == "footer" || name == "nav"
	if r.part == "" || r.part == contentPart || len(p.regions) >= schema.MaxSentences {
		return 0
	}
	if r.inline {
		p.prose.space()
	}
	r.landmarks, r.nested = p.seen, p.counts["main"]+p.counts["article"]+p.counts["section"] > 0
	r.unclosed = partOf(name) != "" && r.part != mainPart
	p.regions = append(p.regions, r)
	return len(p.regions)
}

func (p *page) closeRegion(number int) {
	r := &p.regions[number-1]
	r.End, r.landmarks = p.prose.text.Len(), p.seen.since(r.landmarks)
}

// noteText follows the runs of links, given the offset from which text was just added.
func (p *page) noteText(from int) {
	switch added := p.prose.text.String()[from:]; {
	case !HasLetter(added):
	case !p.innermost().link || EndsSentence(added):
		p.endMenu(from)
	case p.menuSize == 0:
		p.menu, p.menuSize, p.menuLink = Span{from, p.prose.text.Len()}, 1, p.seen.links
		p.menuInParagraphs = p.counts["p"] > 0
	default:
		p.menu.End, p.menuSize, p.menuLink = p.prose.text.Len(), p.menuSize+count(p.menuLink != p.seen.links), p.seen.links
		p.menuInParagraphs = p.menuInParagraphs && p.counts["p"] > 0
	}
}

// endMenu ends the run of links. It is a menu if it fills its lines.
func (p *page) endMenu(next int) {
	text := p.prose.text.String()
	if p.menuSize >= menuLinks && (p.menu.Start == 0 || text[p.menu.Start] == '\n') && (next == len(text) || text[next] == '\n') && !EndsSentence(text[p.menu.Start:next]) && !p.offersChoices() {
		p.regions = append(p.regions, region{Span: p.menu, part: part(schema.SkippedBoilerplate)})
	}
	p.menuSize = 0
}

// offersChoices reports whether the run of links is prose: a paragraph of some words for each.
func (p *page) offersChoices() bool {
	links := strings.TrimSpace(p.menu.Of(p.prose.text.String()))
	return p.menuInParagraphs && strings.Count(links, "\n") >= p.menuSize-1 && len(strings.Fields(links)) >= choiceWords*p.menuSize
}

// opensStory reports whether a header holds the page's only title and then a sentence of
// some length, on a page that marks no other part as its content.
func (p *page) opensStory(r region) bool {
	if r.part != headerPart || r.links > 0 || r.titles != 1 || p.seen.titles != 1 || p.seen.articles+p.seen.mains > 0 {
		return false
	}
	_, opening, _ := strings.Cut(strings.TrimSpace(r.Of(p.prose.text.String())), "\n")
	return EndsSentence(opening) && len(strings.Fields(opening)) >= openingWords
}

// skips returns the regions that are not prose, once the page is read.
func (p *page) skips() []Skip {
	p.endMenu(p.prose.text.Len())
	text := p.prose.text.String()
	for _, unclosed := range p.open { // It would hide the rest of the page.
		if unclosed.region > 0 && (unclosed.name == "main" || unclosed.name == "footer") {
			p.closeRegion(unclosed.region)
		}
	}
	var skips, mains []Skip
	lastLetter := strings.LastIndexFunc(text, isLetter)
	for _, r := range p.regions {
		if r.unclosed && r.End > lastLetter {
			r.Span = r.ownLine(text)
		}
		switch {
		case r.End <= r.Start:
		case r.part == mainPart:
			mains = append(mains, Skip{Span: r.Span})
		case r.isSkipped(p.isSite) && !p.opensStory(r):
			skips = append(skips, Skip{r.Span, r.reason(), r.inline})
		}
	}
	if mains = MergeSkips(text, mains); slices.ContainsFunc(mains, func(main Skip) bool { return HasLetter(main.Of(text)) }) {
		for outside := range Between(mains, len(text)) {
			skips = append(skips, Skip{Span: outside, Reason: schema.SkippedBoilerplate})
		}
	}
	return MergeSkips(text, skips)
}

// ownLine returns what surely belongs to a region that was left open to the end of the page:
// its first line, unless that is a sentence with more after it.
func (r region) ownLine(text string) Span {
	all := r.trimmed(text)
	line, _, more := strings.Cut(all.Of(text), "\n")
	if more && EndsSentence(line) {
		return Span{}
	}
	return Span{all.Start, all.Start + len(line)}
}

func (r region) isSkipped(isSite bool) bool {
	switch {
	case r.mains > 0:
		return false
	case r.part == headerPart:
		return !r.nested && (isSite || r.links > 0 || r.headings == 0 && !r.guessed) && r.articles == 0
	case r.guessed && r.part != listingPart:
		return r.titles == 0 && r.articles == 0
	}
	return true
}

func (r region) reason() schema.SkipReason {
	if r.part == headerPart || r.part == listingPart {
		return schema.SkippedBoilerplate
	}
	return schema.SkipReason(r.part)
}
