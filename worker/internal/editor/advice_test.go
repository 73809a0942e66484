package editor_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/readlevel/readlevel/schema"
)

func testSuggestions(t *testing.T, r *rig) {
	s := r.newSite(t)
	page := s.open()
	for _, text := range []string{story("en"), "أبصر الولد مسكن الثعلب، فهرع إلى أمه.", story("vi"), "The dog saw an enormous cat, and ran all the way home to hide."} {
		var words []schema.Word
		for _, sentence := range s.score(schema.Document{Text: text, Target: new(1), Include: []schema.Include{schema.IncludeSuggestions}}).Sentences {
			words = append(words, sentence.Words...)
		}
		i := slices.IndexFunc(words, func(word schema.Word) bool { return len(word.Suggestions) > 0 })
		if i < 0 {
			t.Fatalf("no word of %q has an easier one", text)
		}
		easier := words[i].Suggestions[0]
		want := text[:words[i].Start] + easier.Text + text[words[i].End:]
		if also := easier.Also; also != nil { // It is the article before the word.
			want = want[:also.Start] + also.Text + want[also.End:]
		}
		page.focus().control(input.KeyA).paste(text).settle().choose("#target", "level 1")
		page.click(".replaceable").click(".popup .suggestion").settle().expect("replaced", page.draft(), want)
		page.control(input.KeyZ).settle().expect("undone", page.draft(), text)
	}

	// A word that has grown since it was levelled is not offered for replacement.
	s.hung.Store(true)
	page.click(".replaceable").expect("cards", page.is(`all("#at-cursor .suggestion").length`), true)
	word := page.texts("#sentence .word span")[0]
	page.paste("x").expect("the edited word has a card", slices.Contains(page.texts("#sentence .word span"), word), false)
}

func testKnownWords(t *testing.T, r *rig) {
	page := r.newSite(t).open().choose("#target", "grade 1").paste(story("en")).settle()
	hard := page.texts(".cm-line .hard")
	page.click(".cm-line .hard").click(".popup .known").settle().expect("known", page.value("known-words"), hard[0])
	page.expect("hard words", page.texts(".cm-line .hard"), hard[1:])
	page.click("#known-words").control(input.End).MustInsertText("، " + hard[1])
	page.settle().MustReload().MustWaitLoad()
	page.settle().expect("hard words after a reload", page.texts(".cm-line .hard"), hard[2:])
}

func testVowels(t *testing.T, r *rig) {
	s := r.newSite(t)
	text := story("ar") + "علم غيث أن كتب جده حملت على ظهر الجمل، فحسب وعد وقدر ثم سر بما وجد."
	var want string
	var doubtful []string
	end := 0
	for _, sentence := range s.score(schema.Document{Text: text, Include: []schema.Include{schema.IncludeDiacritics}}).Sentences {
		want, end = want+text[end:sentence.Start]+sentence.Diacritized, sentence.End
		for _, word := range sentence.Doubtful {
			doubtful = append(doubtful, sentence.Diacritized[word.Start:word.End])
		}
	}
	if len(doubtful) == 0 {
		t.Fatal("no word is doubtful")
	}
	page := s.open().paste(text).settle()
	vocalise := func() {
		page.click("#vowels").until(`!vowels.ariaBusy`).settle().expect("text", page.draft(), want)
		page.expect("doubtful", page.texts(".doubtful"), doubtful)
	}
	vocalise()
	page.photograph("vowels")
	page.control(input.KeyZ).settle().expect("undone", page.draft(), text)
	page.expect("doubtful after undo", page.texts(".doubtful"), []string{})
	page.click("#redo").settle().expect("doubtful after redo", page.texts(".doubtful"), doubtful)
	page.click(".doubtful").paste("x").expect("doubtful after an edit", page.texts(".doubtful"), doubtful[1:])
	page.control(input.KeyZ).expect("doubtful after undoing the edit", page.texts(".doubtful"), doubtful)
	page.control(input.KeyZ).settle()
	vocalise()
	page.expect("count", strings.Contains(page.text("#outcome"), "wavy line"), true)
	page.click(".doubtful").click(".popup .accept").MustReload().MustWaitLoad()
	page.settle().expect("doubtful after a reload", page.texts(".doubtful"), doubtful[1:])
}
