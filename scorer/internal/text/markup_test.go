package text

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
)

var markupCases = []struct {
	why          string
	format       schema.Format
	source, want string
}{
	{"plain text stays as it is", "", " <b>a</b>\n&amp; ", " <b>a</b>\n&amp; "},
	{"blocks end sentences", "html", "<h1>Title</h1>\n<p>One\r\n  line.<br>Two</p><ul><li>a<li>b</ul>", "Title\nOne line.\nTwo\na\nb"},
	{"inline tags do not", "html", "<p>un<B>believ</B>able <a href='x>y'>link</a>.</p>", "unbelievable link."},
	{"cells", "html", "<table><tr><td>a<td>b<tr><th>c</table>d", "a\nb\nc\nd"},
	{"entities", "html", "AT&T &amp; &#1606;&#x627;م&nbsp;x &lt;b&gt; &eacute a&#10;b", "AT&T & نام\u00a0x <b> é a b"},
	{"code is not prose", "html", "<title>T</title><style>p{}</style><script>a='<p>x</p>'</script>Run <code>ls</code> now.<pre>x</pre>End<!-- c -->", "Run now.\nEnd"},
	{"hidden parts", "html", "<p hidden>a<p>b <span style='display: none'>c<br></span>d<nav>e</nav>", "b d"},
	{"note marks", "html", `A.<sup><a href="#1">1</a></sup> B<span epub:type="pagebreak">7</span> 2<sup>nd</sup>`, "A. B 2nd"},
	{"a page break that holds prose", "html", `<p>It ran <span epub:type="pagebreak">to the barn</span><i role="doc-pagebreak">[Pg vii]</i> fast.<b class="pagenum">٧</b></p><div epub:type="pagebreak"><p>Hi.</div>`, "It ran to the barn fast.\nHi."},
	{"raised tags", "html", `Flies.<sup>[<i><a href="/w">who?</a></i>]</sup> Bees<sup>[a]</sup> hum.`, "Flies. Bees hum."},
	{"deleted text", "html", "A <del>cold</del><ins>hot</ins> c<s>a</s>up.<del><p>Gone.</p></del> <strike>Left open", "A hot cup.\nLeft open"},
	{"text in a picture", "html", `a<svg><title>T</title><desc>D</desc><text>The duck</text><text>swam<tspan x="0">away.</tspan></text><text>Q<tspan>uack</tspan></text></svg>b`, "a\nThe duck swam away.\nQuack\nb"},
	{"XHTML's empty tags", "html", `<?xml version="1.0"?><head><title/><script src="a"/></head><p>Text</p>`, "Text"},
	{"an unclosed element hides nothing", "html", "<video src=a.mp4><p>a <code>x</p><button><iframe src=b><p>b</p><VIDEO>no</Video >c<nav>d", "a x\nb\nc\nd"},
	{"an unclosed script is code", "html", "a<script>b()", "a"},
	{"verse", "html", "<pre>\nRoses are <i>red</i>\n  Violets are blue\n\n<b>Sugar</b> is sweet</pre>End", "Roses are red\nViolets are blue\nSugar is sweet\nEnd"},
	{"verse without capitals", "html", "<pre>نام الطفل\nطلع القمر</pre>", "نام الطفل\nطلع القمر"},
	{"preformatted code", "html", "<pre><code>Say hello.</code></pre><pre>npm install it</pre><pre><b>If</b> a &lt;b { Stop. }</pre><pre>SELECT a FROM b;</pre>End", "End"},
	{"raised numbers", "html", "On the mat.<sup>1</sup> The dog,<sup><i>2, 3</i> </sup>too.”<sup>[٤]</sup> 5 m<sup>2</sup>, Mr.<sup>s</sup>", "On the mat. The dog, too.” 5 m2, Mr.s"},
	{"anchors left open", "html", strings.Repeat("<a name=c><h2>a</h2>", 600), strings.Repeat("\na", 600)[1:]},
	{"fonts left open", "html", strings.Repeat("<font><b>a<br>", 100_000) + "<i hidden>b</i>", strings.Repeat("\na", 100_000)[1:]},
	{"hidden by other attributes", "html", `<div role="Navigation">a</div><p aria-hidden="true">b<p style="DISPLAY: NONE">c<p aria-hidden="false">d`, "d"},
	{"pictures part words", "html", "cat<img src=a>went<svg></svg>home", "cat went home"},
	{"CDATA", "html", "<p>a <![CDATA[b > c]]> d<![CDATA[]]></p><script><![CDATA[x]]></script>", "a b > c d"},
	{"end tags left out", "html", strings.Repeat("<p><font>a", 600), strings.Repeat("\na", 600)[1:]},

	{"blocks", "markdown", "# Title #\nOne\nline.  \nTwo\\\nThree\n\n- a\n- [x] b\n\n> c\n> d\n\nEnd\n===", "Title\nOne line.\nTwo\nThree\na\nb\nc d\nEnd"},
	{"inline marks", "markdown", "A **bold** _b_ ~~x~~ ~c~ [link](http://x 'y') ![alt](i.png) [ref] <http://x>.\n\n[ref]: /u", "A bold b c link ref ."},
	{"escapes", "markdown", `1\. a\b \*c\* &amp; &copy x`, `1. a\b *c* & &copy x`},
	{"code is not prose", "markdown", "Run `ls` now.\n```go\nx\n```\n\n    y\n\nEnd", "Run now.\nEnd"},
	{"tables", "markdown", "| a | b |\n|---|:-:|\n| c \\| d | e |", "a\nb\nc | d\ne"},
	{"front matter", "markdown", "\ufeff---\r\ntitle: T\r\n---\r\n# A\r\nb\r\nc", "A\nb c"},
	{"a rule is not front matter", "markdown", "---\nOnce upon a time.\n\n---\nEnd", "Once upon a time.\nEnd"},
	{"nor is a scene", "markdown", "---\nChapter: the cat went home\nand slept there.\n\nThe dog ran.\n\n---", "Chapter: the cat went home and slept there.\nThe dog ran."},
	{"nor is dialogue", "markdown", "---\nTom: Hello.\n\nAnn: Bye.\n\n---", "Tom: Hello.\nAnn: Bye."},
	{"nor is a scene between pluses", "markdown", "+++\nThe dog ran.\n+++", "+++ The dog ran. +++"},
	{"nested front matter", "markdown", "---\n# c\ntitle: >\n  A tale.\n\ntags:\n- a\nlast seen: 1\n---\nEnd", "End"},
	{"TOML front matter", "markdown", "+++\ntitle = 'T'\n+++\nEnd", "End"},
	{"an unclosed element hides nothing", "markdown", "<video src=a.mp4>\n\na\n\n<button>\n\nb\n\n<video>\n\nno\n\n</video>\n\nc", "a\nb\nc"},
	{"indented paragraphs", "markdown", "\tThe cat *sat*.\r\n\tIt cost $5.\r\n\r\n\t* * *\n\n\t“no,” said [Tom](a/b.html).\n\n    نام الطفل\n# End", "The cat sat. It cost $5.\n“no,” said Tom.\nنام الطفل\nEnd"},
	{"an indented sentence with a sign in it", "markdown", "\tTake tea and/or milk.", "Take tea and/or milk."},
	{"indented code that ends in a stop", "markdown", "    $ go build ./...\n\n    git add .\n\n    def f(x):\n        '''Do it.'''\n\nEnd", "End"},
	{"indented code", "markdown", "a\n\n\t// Greet the user.\n\tfmt.Println(x)\n\n    make all\n\n    <p>Hello there.</p>\nb", "a\nb"},
	{"directives", "markdown", "# A {#id}\n> [!NOTE]\n> b {c}\n\n{{< figure\n  src=\"x\" >}}\n\n{{% note %}}d{{% /note %}}\ne![x](y)f", "A\nb {c}\nd e f"},
	{"admonitions", "markdown", "!!! tip \"Hot\"\n    Let it cool.\n\n:::note\nPour it.\n:::\n\n!!! Look out!", "Let it cool.\nPour it.\n!!! Look out!"},
	{"old line ends", "markdown", "# A\rb\rc", "A\nb c"},
	{"footnotes", "markdown", "A.[^1] B[^b]: c\n\n[^1]: One note\n[^b]: Two notes", "A. B: c\nOne note\nTwo notes"},
	{"HTML", "markdown", "a<br>b <code>x</code> <i>c</i>\n\n> <div\n> id=x>d\n> e</div>\n\n<script>\nx\n</script>\n\nf <style> g\n\nh", "a\nb c\nd e\nf\nh"},
}

func TestExtractKeepsOnlyProse(t *testing.T) {
	for _, c := range markupCases {
		prose, err := Extract(c.source, c.format)
		if err != nil {
			t.Fatalf("%s, %s: %v", c.format, c.why, err)
		}
		if prose.Text != c.want {
			t.Errorf("%s, %s: got %q, want %q", c.format, c.why, prose.Text, c.want)
		}
	}
}

func TestSourceSpansHoldInnerMarkupOnly(t *testing.T) {
	for _, c := range []struct {
		format             schema.Format
		source, span, want string
	}{
		{"text", "a b c", "b", "b"},
		{"html", "<p><b>نام</b>  الطفل.</p><p>طلع</p>", "نام الطفل.", "نام</b>  الطفل."},
		{"html", "<p>x &Eacute;t&eacute; y</p>", "Été", "&Eacute;t&eacute;"},
		{"markdown", "# T\n\n> Mèo **con**\n> ngủ\\!", "Mèo con ngủ!", "Mèo **con**\n> ngủ\\!"},
	} {
		prose, err := Extract(c.source, c.format)
		if err != nil {
			t.Fatal(err)
		}
		at := strings.Index(prose.Text, c.span)
		start, end := prose.Source(at, at+len(c.span))
		if c.source[start:end] != c.want {
			t.Errorf("%q maps to %q, want %q", c.span, c.source[start:end], c.want)
		}
		if back := prose.Text[prose.At(start):prose.At(end)]; back != c.span {
			t.Errorf("%q maps back to %q", c.span, back)
		}
	}
}

// heavyMarkup returns sources of about a size that are costly to parse.
func heavyMarkup(size int) map[string]string {
	fill := func(unit string) string { return strings.Repeat(unit, size/len(unit)) }
	return map[string]string{
		"html/nesting":         fill("<div>"),
		"markdown/tags":        fill("<div>\n\n"),
		"markdown/shortcodes":  fill("{{< "),
		"markdown/quotes":      fill(">") + "a",
		"markdown/lists":       fill("- ") + "a",
		"markdown/brackets":    fill("[") + fill("]"),
		"markdown/links":       fill("[a]("),
		"markdown/emphasis":    fill("*a_ "),
		"markdown/definitions": fill("[a]: b\n"),
		"markdown/table":       fill("|a") + "\n" + fill("|-") + "\n" + fill("a\n"),
		"markdown/blank lines": strings.Repeat("- ", 30) + "a" + fill("\n"),
	}
}

func TestMarkupPastTheLimitsIsRefused(t *testing.T) {
	for name, source := range heavyMarkup(200_000) {
		format, _, _ := strings.Cut(name, "/")
		if _, err := Extract(source, schema.Format(format)); err == nil || schema.AsError(err).Code != schema.TooLarge {
			t.Errorf("%s: got %v, want %s", name, err, schema.TooLarge)
		}
	}
}

func TestMarkupInTooManyPiecesIsRefused(t *testing.T) {
	if _, err := Extract(strings.Repeat("a  ", maxPieces+1), schema.FormatHTML); err == nil || schema.AsError(err).Code != schema.TooLarge {
		t.Errorf("got %v, want %s", err, schema.TooLarge)
	}
}

func TestLongMarkdownIsWithinTheLimits(t *testing.T) {
	const line = "She said *no* to the [wolf](wolf.html), and then she walked on through the wood.\n"
	for _, source := range []string{strings.Repeat(line+line+"\n", 5000), strings.Repeat(line, 1000)} {
		if _, err := Extract(source, schema.FormatMarkdown); err != nil {
			t.Error(err)
		}
	}
}

func FuzzExtract(f *testing.F) {
	for _, c := range markupCases {
		f.Add(c.source[:min(len(c.source), 200)], c.format == schema.FormatHTML)
	}
	f.Fuzz(func(t *testing.T, source string, isHTML bool) {
		format := schema.FormatMarkdown
		if isHTML {
			format = schema.FormatHTML
		}
		prose, err := Extract(source, format)
		if err != nil {
			if schema.AsError(err).Code != schema.TooLarge {
				t.Fatal(err)
			}
			return
		}
		if utf8.ValidString(source) && !utf8.ValidString(prose.Text) {
			t.Fatalf("%q is not UTF-8", prose.Text)
		}
		last := 0
		for at := range len(prose.Text) {
			start, end := prose.Source(at, at+1)
			if start < last || end < start || end > len(source) {
				t.Fatalf("byte %d maps to %d-%d, after one at %d", at, start, end, last)
			}
			last = start
			if c := prose.Text[at : at+1]; c != " " && c != "\n" && source[start:end] != c && source[start] != '&' && source[start] != '\\' {
				t.Fatalf("%q maps to %q", c, source[start:end])
			}
		}
	})
}

func BenchmarkExtract(b *testing.B) {
	for _, size := range []int{1 << 20, 8 << 20} {
		sources := heavyMarkup(size)
		const html, markdown = "<p>She said <em>no</em> to the wolf &amp; walked on through the wood.</p>\n", "She said *no* to the wolf & walked on through the wood.\n\n"
		sources["html/prose"] = strings.Repeat(html, size/len(html))
		sources["markdown/prose"] = strings.Repeat(markdown, size/len(markdown))
		for name, source := range sources {
			format, _, _ := strings.Cut(name, "/")
			b.Run(fmt.Sprintf("%s/%dMiB", name, size>>20), func(b *testing.B) {
				b.SetBytes(int64(len(source)))
				for b.Loop() {
					_, _ = Extract(source, schema.Format(format)) // A refusal is timed too.
				}
			})
		}
	}
}
