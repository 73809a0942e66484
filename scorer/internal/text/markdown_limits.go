package text

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	mdtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/readlevel/readlevel/schema"
)

// Goldmark has no limits of its own, and for some inputs it takes time or memory
// that grows with the square of their size. These bound both.
const (
	// maxMarkdownDepth is the most blocks open at once. A quote is one, and a
	// list with its item two.
	maxMarkdownDepth = 64
	// maxMarkdownParts bounds the tree: its lines, blocks, cells and inline marks.
	maxMarkdownParts = 2_000_000
	// The steps that the parser's searches may take at worst: so many for any
	// source, and so many more for each of its bytes.
	markdownSteps        = 200_000_000
	markdownStepsPerByte = 128
)

// parseMarkdown returns the tree of a source, or a [*schema.Error] as soon as it
// passes a limit.
func parseMarkdown(source []byte) (root ast.Node, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *schema.Error:
			err = cause
		default: // The same source would fail again, so this is final too.
			err = schema.Errorf(schema.InvalidValue, "the Markdown cannot be parsed; send it as HTML or text")
		}
	}()
	m := &meter{
		Reader:  mdtext.NewReader(source),
		context: parser.NewContext(),
		steps:   markdownSteps + markdownStepsPerByte*int64(len(source)),
	}
	m.grow(bytes.Count(source, []byte("\n")))
	markdown := parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithBlockParsers(
			util.Prioritized(blockMeter{meter: m}, 0),
			util.Prioritized(indentedProseParser{parser.NewParagraphParser()}, 480),
			util.Prioritized(indentedCodeParser{parser.NewCodeBlockParser()}, 490),
		),
		parser.WithInlineParsers(
			util.Prioritized(&inlineMeter{meter: m}, 0),
			util.Prioritized(extension.NewTaskCheckBoxParser(), 10),
			util.Prioritized(footnoteParser{}, 20),
			util.Prioritized(directiveParser{}, 30),
			util.Prioritized(extension.NewStrikethroughParser(), 500),
		),
		parser.WithParagraphTransformers(
			util.Prioritized(m, 0),
			util.Prioritized(extension.NewTableParagraphTransformer(), 200),
		),
	)
	return markdown.Parse(m, parser.WithContext(m.context)), nil
}

// meter charges the parser for the worst that its next move can cost. It stops
// the parser, which takes no errors, with a panic that parseMarkdown recovers.
type meter struct {
	mdtext.Reader
	context parser.Context
	parts   int
	steps   int64
}

func (m *meter) grow(parts int) {
	if m.parts += parts; m.parts > maxMarkdownParts {
		panic(schema.Errorf(schema.TooLarge, "the Markdown has more than %d lines, blocks, cells and marks; send it in parts", maxMarkdownParts))
	}
}

func (m *meter) spend(steps int) {
	if m.steps -= int64(steps); m.steps < 0 {
		panic(schema.Errorf(schema.TooLarge, "the Markdown has paragraphs with thousands of marks or links; put blank lines between its paragraphs"))
	}
}

// AdvanceLine charges for the record that each open block keeps of a line.
func (m *meter) AdvanceLine() {
	m.grow(len(m.context.OpenedBlocks()) / 4)
	m.Reader.AdvanceLine()
}

// Transform charges for a paragraph that may be link definitions or a table.
func (m *meter) Transform(paragraph *ast.Paragraph, _ mdtext.Reader, _ parser.Context) {
	m.grow(1)
	lines := paragraph.Lines()
	for i := range lines.Len() {
		segment := lines.At(i)
		line := m.Source()[segment.Start:segment.Stop]
		if bytes.Contains(line, []byte("]:")) {
			m.spend(8 * lines.Len())
		}
		if len(bytes.Trim(line, spaces+"|:-")) == 0 {
			cells := (1 + bytes.Count(line, []byte("|"))) * (1 + lines.Len() - i)
			m.grow(2 * cells) // Each has a node for its text too.
		}
	}
}

// blockMeter is asked first at each mark that may open a block, and opens none.
type blockMeter struct {
	parser.BlockParser
	meter *meter
}

func (blockMeter) Trigger() []byte             { return []byte(">-+*#0123456789") }
func (blockMeter) CanInterruptParagraph() bool { return true }
func (blockMeter) CanAcceptIndentedLine() bool { return false }

func (b blockMeter) Open(parent ast.Node, _ mdtext.Reader, _ parser.Context) (ast.Node, parser.State) {
	b.meter.grow(1)
	for depth := 0; parent != nil; parent = parent.Parent() {
		if depth++; depth > maxMarkdownDepth {
			panic(schema.Errorf(schema.TooLarge, "the Markdown nests more than %d quotes or %d lists deep; flatten it", maxMarkdownDepth, maxMarkdownDepth/2))
		}
	}
	return nil, parser.NoChildren
}

// inlineMeter is asked first at each inline mark, and parses none.
type inlineMeter struct {
	meter *meter
	block ast.Node
	marks int
}

func (*inlineMeter) Trigger() []byte { return []byte("*_~[]`<{") }

func (m *inlineMeter) Parse(block ast.Node, reader mdtext.Reader, _ parser.Context) ast.Node {
	if block != m.block {
		m.block, m.marks = block, 0
	}
	m.marks++
	m.meter.grow(1)
	m.meter.spend(m.marks) // A mark may be tried against each one before it.
	if mark := reader.Peek(); mark == ']' || mark == '`' || mark == '<' {
		lines := block.Lines()
		m.meter.spend(lines.At(lines.Len()-1).Stop - lines.At(0).Start) // It may search the whole block.
	}
	return nil
}
