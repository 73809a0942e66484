package ar

import (
	"reflect"
	"testing"
)

func TestCountsFollowTheDefinitions(t *testing.T) {
	type counts struct{ words, letters, short, long, stress, syllables, hard, complex, faseeh int }
	for text, want := range map[string]counts{
		"كَتَبَ":        {1, 3, 3, 0, 0, 3, 0, 0, 0},
		"كِتَابُ":       {1, 4, 2, 1, 0, 4, 0, 0, 0}, // four syllables are not complex
		"كِتَابٌ":       {1, 4, 1, 1, 1, 5, 0, 1, 0},
		"شَدَّدَ":       {1, 3, 3, 0, 1, 5, 0, 1, 0},
		"مَدْرَسَةُ":    {1, 5, 4, 0, 0, 4, 0, 0, 0}, // five letters are not hard
		"يَكْتُبُونَ":   {1, 6, 3, 1, 0, 5, 1, 1, 1},
		"تَعَلَّمُوا":   {1, 6, 3, 1, 1, 7, 1, 1, 1},
		"قَوَانِينُ":    {1, 6, 1, 3, 0, 7, 1, 1, 0}, // وا is not its ending
		"سَمَاءٌ":       {1, 4, 1, 1, 1, 5, 0, 1, 1},
		"ذَهَبَ":        {1, 3, 3, 0, 0, 3, 0, 0, 0}, // only a complex word is Faseeh
		"كَتَبَ وَلَدُ": {2, 6, 6, 0, 0, 6, 0, 0, 0}, // the next word's و lengthens nothing
		"OK 12 🙂":       {},
	} {
		c := countVocalised(nil, text)
		got := counts{
			c.Words, c.Letters, *c.ShortSyllables, *c.LongSyllables, *c.StressSyllables, c.Syllables,
			*c.HardWords, *c.ComplexWords, *c.FaseehWords,
		}
		if got != want || c.Sentences != min(want.words, 1) {
			t.Errorf("%s counts %+v in %d sentences, want %+v", text, got, c.Sentences, want)
		}
	}
}

func TestWordsAndHardWordsAgreeWithTextstat(t *testing.T) {
	c := countVocalised(nil, "ذَهَبَ الطُّلَّابُ إِلَى الْمَدْرَسَةِ. الْمُعَلِّمُونَ يَقْرَؤُونَ الْكِتَابَ مَعًا.")
	if c.Words != 8 || *c.HardWords != 5 {
		t.Errorf("%d words of which %d are hard, want 8 and 5", c.Words, *c.HardWords)
	}
}

func TestCountsIgnoreHowAWordIsTyped(t *testing.T) {
	for why, pair := range map[string][2]string{
		"vowel before shadda":    {"طُل\u0651\u064eاب", "طُل\u064e\u0651اب"},
		"tanween on the alef":    {"كِتَابًا", "كِتَاباً"},
		"tanween after a fatha":  {"كِتَابًا", "كِتَابَاً"},
		"fatha after lam-alef":   {"لَا", "لاَ"},
		"a mark typed twice":     {"مِنْ", "م\u0650\u0650نْ"},
		"tatweel":                {"كِتَابُ", "كـِتَـــابُ"},
		"decomposed hamza":       {"سُؤَالٌ", "سُو\u064e\u0654الٌ"},
		"presentation forms":     {"سَلَامٌ", "\ufeb3\u064e\ufefc\u064e\ufee1\u064c"},
		"a ligature's two marks": {"الْأَبُ", "ا\ufef7\u0652\u064e\ufe8f\u064f"},
		"the ligature of Allah":  {"اللَّهُ", "\ufdf2\u0651\u064e\u064f"},
		"invisible characters":   {"كِتَابُ", "\u200fكِتَ\u200dابُ"},
		"a Persian keyboard":     {"كَبِيرٌ", "کَبِیرٌ"},
		"other words and signs":  {"كِتَابُ", "«كِتَابُ» Harry Potter 7 📚"},
	} {
		if !reflect.DeepEqual(countVocalised(nil, pair[0]), countVocalised(nil, pair[1])) {
			t.Errorf("%s: %+q does not count as %+q", why, pair[1], pair[0])
		}
	}
}

func BenchmarkCountVocalised(b *testing.B) {
	const text = "ذَهَبَ الطُّلَّابُ إِلَى الْمَدْرَسَةِ، وَالْمُعَلِّمُونَ يَقْرَؤُونَ الْكِتَابَ مَعًا فِي الصَّفِّ."
	for b.Loop() {
		countVocalised(nil, text)
	}
}
