package scorer_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/ar"
	"github.com/readlevel/readlevel/scorer/internal/lang/en"
	"github.com/readlevel/readlevel/scorer/internal/lang/vi"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

func splitIn(language lang.Language, prose string) (sentences []string) {
	for span := range text.Sentences(prose, language.Splitting, schema.BreaksAuto) {
		sentences = append(sentences, span.Of(prose))
	}
	return sentences
}

// checkSplits takes texts with ¦ wherever one sentence ends and another begins.
func checkSplits(t *testing.T, language lang.Language, texts ...string) {
	t.Helper()
	for _, marked := range texts {
		want := strings.Split(marked, "¦")
		for i := range want {
			want[i] = strings.TrimSpace(want[i])
		}
		if got := splitIn(language, strings.ReplaceAll(marked, "¦", "")); !slices.Equal(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestAQuotationKeepsItsSpeaker(t *testing.T) {
	checkSplits(t, en.Language(),
		`“Where is my kite?” Mia asked.¦ “Look up!” Ben shouted.`,
		`"I see it.¦ Look up!" said the hen.¦ "It is a hawk."`,
		`"Wait.¦ Come back!" called the fox.¦ "I have cake.¦ Do you want some?"¦ Nobody came.`,
		`‘Who is there?’ Mr. Toad whispered.¦ ‘Me!’ I said.¦ 'Is it late?' Tom's little sister asked with a yawn.`,
		`“Run!” Grandma Rose cried, and they ran.¦ “Why?” He asked.`,
		`“But I thought…” Lily began.¦ “Ouch!” Sam quickly said.`,
		`“Look!”¦ Ben ran to the door.¦ “Stop!”¦ The man said nothing.`,
		`“Mine!” Little Red Riding Hood said.`,
		`Mia asked, “Where is it?”¦ Ben said it was lost.`,
		`"It is mine." she said.¦ Is it? asked Tom.`,
	)
	checkSplits(t, vi.Language(),
		`“Diều của con đâu rồi?” Mi hỏi.¦ “Nhìn kìa!” Thỏ con mừng rỡ reo lên.`,
		`"Cứu với!¦ Cứu tôi với!" - Gà con kêu to.¦ Vịt chạy tới.`,
		`- Con đi đâu đấy? - Mẹ hỏi.¦ - Con đi học ạ. - Bé trả lời.`,
		`“Ai đấy?”¦ Sói nói: “Mẹ đây!”¦ Dê con mở cửa.`,
	)
	checkSplits(t, ar.Language(),
		`"النجدة!¦ النجدة!" صاح الأرنب.`,
		`«من أنت؟¦ وماذا تريد؟» استفسرت البطة.¦ لم يجب أحد.`,
		`“أنا جائع.” قالَ الدبُّ.¦ ثم نام.`,
		`«النجدة!»¦ قال الأسد: «من هناك؟¦ اخرج!»¦ خرج الفأر.`,
	)
}

func TestACryOrABracketStaysInItsSentence(t *testing.T) {
	checkSplits(t, en.Language(),
		`Then, splash! the frog was gone.`,
		`The balloon went pop! and flew away.¦ Oh! how sad we were.`,
		`Suddenly, bang!! the door shut.¦ The cat—oh no!—fell.`,
		`Our dog (He is ten years old.) sleeps all day.`,
		`My cat (She is grey. She is shy.) hides [Why? Nobody knows.] under the bed.¦ Dogs do not.`,
		`We left (it was late.)¦ Then it rained.¦ (It often does.¦ We like it.)¦ Tom slept.`,
		`He was sad :( We cheered him up.¦ He smiled.`,
	)
	checkSplits(t, vi.Language(), `Bỗng, ùm! chú ếch nhảy xuống ao.`, `Con mèo (Nó tên là Mun.) ngủ cả ngày.`)
	checkSplits(t, ar.Language(), `قطتي (عمرها سنة.) تنام كثيرا.¦ وأنا أحبها.`)
}

func TestAListsLabelStaysWithItsItem(t *testing.T) {
	checkSplits(t, en.Language(),
		"Pick one answer.¦\na. The fox ran home.¦\nb. The fox hid.",
		"iii. Wash the cups.¦\niv. Dry them.¦\nV. Rest.¦ c. Sleep.",
		"1) Wash the cups¦ 2) Dry them¦\n• Rest¦ • Sleep",
		"1. Turn to page 2.¦ Then read.",
	)
	checkSplits(t, vi.Language(), "I. Mục tiêu¦\nII. Chuẩn bị¦\nIII. Luyện tập", "d. Con gà.¦\nđ. Con vịt.¦\nỪ.¦ Đúng rồi.")
	checkSplits(t, ar.Language(), "أ. نام القط.¦\nب. أكل الولد.¦\nج- طار العصفور.")
}

func TestInitialsAndAddressesEndNoSentence(t *testing.T) {
	checkSplits(t, en.Language(),
		`My aunt lives in the U.S.¦ She visits every year.¦ She knows the U.K. Parliament.`,
		`We flew to Washington, D.C.¦ It was hot.¦ Oranges have vitamin C.¦ They are sweet.`,
		`The book is by Mary I. Stone.¦ So am I.¦ Tom and J. A. Hill met Elizabeth I.¦ She smiled.`,
		`He got an A.¦ Tom got a B.¦ Ann drew the letter C.¦ Ben read an A. A. Milne story about a T. rex.`,
		`She has a Ph.D.¦ She is clever.`,
		`Write to Sam.Hill@example.org for a form.`,
		`Open My.Story.docx or www.Example.org/Kids.Corner?Page=2 now.¦ It rained.¦We left.`,
		`We live on Oak St.¦ They live near St. Paul, e.g. Anna does.`,
		"At the far end of the long green garden, behind the shed, stood old Mr.\nHartley!",
		"We all went to see Dr.\nPatel.¦\nHe lives on Elm St.¦\nWe walked.",
	)
	checkSplits(t, vi.Language(), "Hè năm ngoái cả nhà em đi thăm bà ở TP.\nHồ Chí Minh.", "Bé viết chữ A.¦ Lan viết chữ B.", "Cam có vitamin C.¦ Nó rất ngọt.")
	checkSplits(t, ar.Language(), "في آخر الشارع الطويل خلف المدرسة القديمة يسكن د.\nكريم.", "هذا حرف د.¦\nدب يبدأ به.")
}

// The floors are what the splitter of release 0.1.0 reached.
func TestVerifyTheTreebanksSentencesAreFoundAgain(t *testing.T) {
	goldText := regexp.MustCompile(`(?m)^# text = ?(.*)$`)
	for _, c := range []struct {
		file     string
		language lang.Language
		floor    float64
	}{
		{"en/ud-ewt-dev", en.Language(), 84.30}, {"en/ud-ewt-train", en.Language(), 88.18},
		{"vi/ud-vtb-dev", vi.Language(), 98.18}, {"vi/ud-vtb-train", vi.Language(), 97.87},
		{"ar/morphology/ud-pud", ar.Language(), 99.74},
	} {
		var gold, found, right float64
		for matches := range slices.Chunk(goldText.FindAllSubmatch(schematest.Data(t, c.file+".conllu.xz"), -1), 5) {
			var paragraph string
			var ends []int
			for _, match := range matches {
				paragraph += " " + string(match[1])
				ends = append(ends, len(paragraph))
			}
			gold += float64(len(ends) - 1)
			for span := range text.Sentences(paragraph, c.language.Splitting, schema.BreaksAuto) {
				if span.End < len(paragraph) {
					if found++; slices.Contains(ends, span.End) {
						right++
					}
				}
			}
		}
		f1 := 200 * right / (gold + found)
		if t.Logf("%s: F1 %.2f", c.file, f1); f1 < c.floor {
			t.Errorf("%s: want an F1 of at least %.2f", c.file, c.floor)
		}
	}
}

func TestVerifyNumberedAndUnstoppedLinesAreTheSameSentences(t *testing.T) {
	languages := map[string]lang.Language{"ar": ar.Language(), "vi": vi.Language(), "en": en.Language()}
	read := func(book passage, change func(number int, line string) string) (sentences []string) {
		lines := strings.Split(book.Text, "\n")
		if book.Language == "en" { // Their sentences run over several narrow lines.
			lines = strings.Split(regexp.MustCompile(`([\pL,])\n`).ReplaceAllString(book.Text, "$1 "), "\n")
		}
		for i := range lines {
			lines[i] = change(i+1, lines[i])
		}
		for _, sentence := range splitIn(languages[book.Language], strings.Join(lines, "\n")) {
			sentences = append(sentences, text.Trim(sentence).Of(sentence))
		}
		return sentences
	}
	books := pictureBookPassages(t)
	for name, change := range map[string]func(int, string) string{
		"1.":       func(n int, line string) string { return fmt.Sprintf("%d. %s", n, line) },
		"1-":       func(n int, line string) string { return fmt.Sprintf("%d- %s", n, line) },
		"(1)":      func(n int, line string) string { return fmt.Sprintf("(%d) %s", n, line) },
		"1)":       func(n int, line string) string { return fmt.Sprintf("%d) %s", n, line) },
		"no stops": func(_ int, line string) string { return strings.TrimSuffix(strings.TrimSpace(line), ".") },
	} {
		changed := 0
		for _, book := range books {
			if want, got := read(book, func(_ int, line string) string { return line }), read(book, change); !slices.Equal(got, want) {
				changed++
			}
		}
		if t.Logf("%s: %d of %d books split differently", name, changed, len(books)); 60*changed > len(books) {
			t.Errorf("%s: want at most one in sixty", name)
		}
	}
}
