package text

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	mdtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/readlevel/readlevel/schema"
)

var (
	// frontMatter matches lines of YAML, or TOML, between rules at the top of a page.
	frontMatter = regexp.MustCompile(`\A\s*(?:---[ \t\r]*\n(?:(?:[ \t\r#\]}].*|- .*|[^\s:]+(?: [^\s:]+){0,2} ?:.*)?\n)*?(?:---|\.\.\.)` +
		`|\+\+\+[ \t\r]*\n(?s:.*?)\n\+\+\+)[ \t\r]*(?:\n|\z)`)
	// setting tells front matter from a scene whose lines begin with their speakers.
	setting = regexp.MustCompile(`(?m)^["']?(?:[a-z_][\w.-]*|Title|Author|Date)["']? *[:=]`)
	// directive matches an alert's label, a heading's attributes or a shortcode.
	directive = regexp.MustCompile(`\A(?:\[![A-Za-z]+\]|\{:? ?[#.][A-Za-z][^{}\n]*\}|\{#[^\s{}]+\}|\{\{[<%][^{}]*[>%]\}\}|\{%[^{}]*%\})`)
	// paragraphEnd matches a blank line or the start of a heading.
	paragraphEnd = regexp.MustCompile(`\n[ \t\r>]*\n|\n#`)
	// footnoteLabel matches a footnote's mark, or with a colon the start of its text.
	footnoteLabel = regexp.MustCompile(`\A\[\^[^\s\[\]]{1,64}\]:?`)
)

// maxFrontMatter is how far the end of front matter is looked for.
const maxFrontMatter = 64 << 10

// readMarkdown reads the whole source as GitHub's Markdown. It overwrites parts
// of the source that are not prose, and so keeps every offset.
func (p *page) readMarkdown() error {
	source := p.prose.source
	for i, c := range source {
		if c == '\r' && (i+1 == len(source) || source[i+1] != '\n') {
			source[i] = '\n'
		}
	}
	start := len(source) - len(bytes.TrimPrefix(source, []byte("\ufeff")))
	if top := frontMatter.Find(source[start:min(len(source), maxFrontMatter)]); setting.Match(top) {
		start += len(top)
	}
	if start > 0 {
		blank(source[:start])
		source[start-1] = '\n'
	}
	for span := range Admonitions(string(source)) {
		p.omit(span, schema.SkippedSyntax)
		blank(source[span.Start:span.End])
	}
	root, err := parseMarkdown(source)
	if err != nil {
		return err
	}
	return p.readNode(root)
}

// readNode reads a node and all under it.
func (p *page) readNode(node ast.Node) error {
	switch node := node.(type) {
	case *ast.CodeSpan, *ast.AutoLink:
		return nil
	case *ast.Image:
		p.prose.space()
		return nil
	case *extast.Strikethrough:
		if node.Pos() >= 0 && bytes.HasPrefix(p.prose.source[node.Pos():], []byte("~~")) { // One tilde often means "about".
			defer p.closeTo(len(p.open))
			p.imply(element{name: "del", deleted: true})
		}
	case *ast.Text:
		if node.HardLineBreak() && node.Segment.IsEmpty() && bytes.HasPrefix(p.prose.source[node.Segment.Start:], []byte("[^")) && p.counts["footnote"] == 0 {
			p.imply(element{name: "footnote", region: p.openRegion("aside", attributes{part: part(schema.SkippedNote)})})
		}
		p.text(node.Segment.Start, node.Segment.Stop, true)
		if node.HardLineBreak() {
			p.prose.endSentence()
		} else if node.SoftLineBreak() {
			p.prose.space()
		}
		return nil
	case *ast.RawHTML:
		return p.readSegments(node.Segments.Sliced(0, node.Segments.Len()))
	case *ast.HTMLBlock:
		lines := node.Lines().Sliced(0, node.Lines().Len())
		if node.HasClosure() {
			lines = append(lines, node.ClosureLine)
		}
		p.prose.endSentence()
		return p.readSegments(lines)
	}
	if node.Type() == ast.TypeBlock {
		p.prose.endSentence()
		if node.Lines().Len() > 0 {
			defer p.closeTo(len(p.open)) // A tag left open ends with its paragraph.
		}
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if err := p.readNode(child); err != nil {
			return err
		}
	}
	return nil
}

// imply opens an element that Markdown's own syntax stands for.
func (p *page) imply(e element) {
	e.block, e.silent = p.innermost().block, p.innermost().silent
	p.open = append(p.open, e)
	p.counts[e.name]++
}

// readSegments reads lines of HTML, without the quote marks and indents between them.
func (p *page) readSegments(lines []mdtext.Segment) error {
	if len(lines) == 0 {
		return nil
	}
	for i, line := range lines[1:] {
		blank(p.prose.source[min(lines[i].Stop, line.Start):line.Start])
	}
	return p.readHTML(lines[0].Start, lines[len(lines)-1].Stop)
}

func blank(span []byte) {
	for i := range span {
		span[i] = ' '
	}
}

// indentedProseParser opens a paragraph where a writer has indented one.
type indentedProseParser struct{ parser.BlockParser }

func (indentedProseParser) CanAcceptIndentedLine() bool { return true }

func (p indentedProseParser) Open(parent ast.Node, reader mdtext.Reader, context parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	if indent, _ := util.IndentWidth(line, reader.LineOffset()); indent < 4 {
		return nil, parser.NoChildren
	}
	block := reader.Source()[segment.Start:min(len(reader.Source()), segment.Start+maxSample)]
	if end := paragraphEnd.FindIndex(block); end != nil {
		block = block[:end[0]]
	}
	if !readsAsProse(string(block)) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, context)
}

// indentedCodeParser ends code at a blank line, so that it cannot take in the
// indented paragraphs that follow.
type indentedCodeParser struct{ parser.BlockParser }

func (p indentedCodeParser) Continue(node ast.Node, reader mdtext.Reader, context parser.Context) parser.State {
	if line, _ := reader.PeekLine(); util.IsBlank(line) {
		return parser.Close
	}
	return p.BlockParser.Continue(node, reader, context)
}

// directiveParser drops what speaks to a site's generator and not to its reader.
type directiveParser struct{}

func (directiveParser) Trigger() []byte { return []byte("[{") }

func (directiveParser) Parse(_ ast.Node, block mdtext.Reader, _ parser.Context) ast.Node {
	_, segment := block.Position()
	size := len(directive.Find(block.Source()[segment.Start:min(len(block.Source()), segment.Start+maxSample)]))
	if size == 0 {
		return nil
	}
	for at := segment; at.Start < segment.Start+size && block.Peek() != mdtext.EOF; _, at = block.Position() {
		block.Advance(1)
	}
	return ast.NewTextSegment(segment.WithStop(segment.Start))
}

// footnoteParser drops footnotes' labels and leaves their text where it stands.
// Goldmark's own moves it to the end, out of the order of the source.
type footnoteParser struct{}

func (footnoteParser) Trigger() []byte { return []byte{'['} }

func (footnoteParser) Parse(_ ast.Node, block mdtext.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	label := footnoteLabel.Find(line[:min(len(line), 256)])
	if label == nil {
		return nil
	}
	opensLine := segment.Start == 0 || block.Source()[segment.Start-1] == '\n'
	if !opensLine {
		label = bytes.TrimSuffix(label, []byte(":"))
	}
	block.Advance(len(label))
	node := ast.NewTextSegment(segment.WithStop(segment.Start))
	node.SetHardLineBreak(bytes.HasSuffix(label, []byte(":")))
	return node
}
