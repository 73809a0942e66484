package scorer_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
)

// ladders gives each language a rhyme or first reader, a story, news and a contract.
func ladders() map[string][]string {
	return map[string][]string{
		"ar": {
			firstStories()[2],
			"خرج الفلاح في الصباح الباكر إلى حقله القريب من النهر. وفي الطريق وجد عصفورا جريحا لا يستطيع الطيران، فحمله إلى بيته واعتنى به حتى شفي.",
			"أعلن البنك المركزي رفع سعر الفائدة بمقدار نصف نقطة مئوية لاحتواء الضغوط التضخمية. وأوضح في بيان أن تباطؤ النمو لا يزال ضمن التوقعات. " +
				"وأشارت لجنة السياسة النقدية إلى ارتفاع عجز الميزان التجاري وتراجع الاحتياطيات الأجنبية خلال الربع الأخير من السنة المالية.",
		},
		"vi": {"Con mèo nhỏ\nNằm bên bà\nMèo kêu meo\nBé cười to", vietnameseStory + "Tối hôm ấy, bà kể cho Na nghe chuyện chú mèo dũng cảm đã đuổi lũ chuột ra khỏi kho thóc.", vietnameseNews, vietnameseLaw},
		"en": {
			"Little red hen,\nSat in a pen,\nOut she ran,\nAnd in again.",
			"The young rabbit crept under the gate and hurried along the garden wall. He was dreadfully frightened, for he had forgotten the way home.",
			"The central bank raised interest rates on Tuesday for the third time this year. Officials said that prices were still rising faster than they had expected.",
			"The Licensee shall indemnify the Licensor against all liabilities arising from any breach of the warranties herein. Termination shall be without prejudice to accrued rights and remedies.",
		},
	}
}

func TestGradesRiseFromRhymesToContracts(t *testing.T) {
	s := open(t, scorer.Options{})
	for language, texts := range ladders() {
		var grades []float64
		for _, text := range texts {
			r := score(t, s, schema.Document{Language: language, Text: text})
			var lowest, highest float64
			if _, err := fmt.Sscanf(r.Grades, "%f-%f", &lowest, &highest); err != nil || *r.Grade < lowest || *r.Grade > highest ||
				r.TypicalLevel > r.Level || r.Ages == "" || (r.CEFR != "") != (language == "en") {
				t.Errorf("%.30s: grade %v (%s, ages %s, %s), level %d, typically %d", text, *r.Grade, r.Grades, r.Ages, r.CEFR, r.Level, r.TypicalLevel)
			}
			grades = append(grades, *r.Grade)
		}
		if !slices.IsSorted(grades) || grades[0] > 2 || grades[len(grades)-1] < 8 {
			t.Errorf("%s: the grades are %v", language, grades)
		}
	}
}

func TestLabelsQuotesAndStopsChangeNoLevel(t *testing.T) {
	s := open(t, scorer.Options{})
	for language, contrast := range contrasts() {
		levelsAs := func(format string) (r *schema.Result) {
			doc := schema.Document{Language: language, Include: []schema.Include{schema.IncludeProbabilities}}
			for _, sentence := range contrast {
				doc.Sentences = append(doc.Sentences, fmt.Sprintf(format, strings.TrimSuffix(sentence, ".")))
			}
			return score(t, s, doc)
		}
		want := levelsAs("%s.")
		for _, format := range []string{"%s", "12. %s.", "• %s!", "(b) %s", "«%s»", "\"%s.\""} {
			got := levelsAs(format)
			if *got.Grade != *want.Grade || got.Words != want.Words || !slices.Equal(got.Sentences[0].Probabilities, want.Sentences[0].Probabilities) {
				t.Errorf("%s as %s: grade %v and levels %v, want %v and %v", language, format, *got.Grade, sentenceLevels(got), *want.Grade, sentenceLevels(want))
			}
		}
	}
}

func TestAListOrLinesWithoutStopsHaveTheLevelsOfPlainSentences(t *testing.T) {
	s := open(t, scorer.Options{})
	for plain, changed := range map[string]string{
		"شرب الحصان.\nركض الكلب.\nضحكت البنت.":          "1- شرب الحصان.\n2- ركض الكلب.\n3- ضحكت البنت.",
		"Gà gáy sáng.\nBố ra đồng.\nEm quét sân.":       "Gà gáy sáng\nBố ra đồng\nEm quét sân",
		"Wash the cup.\nDry the plate.\nPut them away.": "a) Wash the cup\nb) Dry the plate\nc) Put them away",
	} {
		want, got := score(t, s, schema.Document{Text: plain}), score(t, s, schema.Document{Text: changed})
		if got.Level != want.Level || !slices.Equal(sentenceLevels(got), sentenceLevels(want)) {
			t.Errorf("%q has the levels %v, want %v", changed, sentenceLevels(got), sentenceLevels(want))
		}
	}
}

func TestOneTargetGradeServesEveryLanguageAndAnUnmetOneHasASentenceToChange(t *testing.T) {
	s := open(t, scorer.Options{})
	for language, texts := range ladders() {
		for grade := range schema.MaxGrade + 1 {
			for i, text := range texts {
				r := score(t, s, schema.Document{Language: language, Text: text, TargetGrade: &grade})
				switch target := r.Target; {
				case *target.Grade != grade, !target.Met && target.SentencesAbove == 0, !target.Met && *r.Grade < float64(grade),
					target.Met && *r.Grade >= float64(grade)+0.5 && r.Sentences[r.Hardest[0]].Level > 1,
					grade == 2 && i == 0 && !target.Met, grade == 2 && i == len(texts)-1 && target.Met:
					t.Errorf("%.30s has grade %v, and for grade %d %+v", text, *r.Grade, grade, target)
				}
			}
		}
	}
}

func TestADraftAndADocumentMarkTheSameForEachTargetGrade(t *testing.T) {
	s := open(t, scorer.Options{})
	for grade := range schema.MaxGrade + 1 {
		doc := schema.Document{ID: "farmer", Text: ladders()["ar"][1] + " " + ladders()["ar"][2], TargetGrade: &grade}
		draft, err := s.Draft(t.Context(), "acme", &doc)
		if err != nil {
			t.Fatal(err)
		}
		if whole := score(t, s, doc); !reflect.DeepEqual(whole.Sentences, draft.Sentences) || !reflect.DeepEqual(whole.Target, draft.Target) {
			t.Errorf("grade %d: the document has %+v, and the draft %+v", grade, whole.Sentences, draft.Sentences)
		}
	}
}

func TestTheOrderOfTwoSpellingsOfASentenceChangesNoLevel(t *testing.T) {
	s, sentences := open(t, scorer.Options{}), []string{"The photosynthesis began.", "The Photosynthesis began."}
	for range sentences {
		r := score(t, s, schema.Document{Language: "en", Sentences: sentences, Aggregate: schema.AggregateMax})
		if r.Level != slices.Max(sentenceLevels(r)) {
			t.Errorf("%q: level %d from %v", sentences, r.Level, sentenceLevels(r))
		}
		slices.Reverse(sentences)
	}
}

func TestATargetGradeNeedsAModelWithGradesAndNoOtherTarget(t *testing.T) {
	s := open(t, scorer.Options{})
	for code, doc := range map[schema.Code]schema.Document{
		schema.UnsupportedOption: {Model: "en-onestop", TargetGrade: new(3)},
		schema.InvalidValue:      {Target: new(3), TargetGrade: new(3)},
	} {
		doc.ID, doc.Text = "test", englishStory
		if _, err := s.Score(t.Context(), &doc); err == nil || schema.AsError(err).Code != code {
			t.Errorf("got %v, want %s", err, code)
		}
	}
}

func TestAHardOrUnseenWordLiftsASentenceAndANameOrALeadingWawDoesNot(t *testing.T) {
	s := open(t, scorer.Options{})
	levels := sentenceLevels(score(t, s, schema.Document{Language: "ar", Sentences: []string{
		"رسم الولد الكرة في الدفتر", "ورسم الولد الكرة في الدفتر", "رسم الولد الأنثروبولوجيا في الدفتر", "رسم الولد الزبرقاش في الدفتر",
		"هذا خالد", "هذا يوسف",
	}}))
	if levels[0] > 7 || levels[1] != levels[0] || levels[2] < 11 || levels[3] < 11 || levels[4] != levels[5] || levels[4] > 4 {
		t.Errorf("the levels are %v", levels)
	}
}

func TestABundleOnBARECsScaleGetsTheBuiltInGrade(t *testing.T) {
	b := copyBundle(t)
	b.Name, b.Levels.Default, b.Levels.Head = "house", false, nil
	b.save()
	s := open(t, scorer.Options{ModelDir: b.dir})
	want, got := score(t, s, schema.Document{Text: ladders()["ar"][1]}), score(t, s, schema.Document{Text: ladders()["ar"][1], Model: "house"})
	if got.Model = want.Model; sameResult(want, got) != "" {
		t.Error(sameResult(want, got))
	}
}
