package eval_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/readlevel/readlevel/worker/internal/eval"
)

const (
	gold        = "ID,Sentence,Readability_Level_19,Document\n1,\"نعم، لا\",1,a\n2,باب,4,a\n3,قلم,12,b\n4,بيت,15,b\n"
	predictions = "Sentence ID,Prediction\n4,12\n3,12\n2,5\n1,1\n"
)

func compare(gold, predictions string) (*eval.Report, error) {
	labelled, err := eval.ReadLabelled("gold.csv", strings.NewReader(gold))
	if err != nil {
		return nil, err
	}
	return labelled.Compare("given.csv", strings.NewReader(predictions))
}

func TestMetricsOfAWorkedExample(t *testing.T) {
	// The errors are 0, 1, 0 and -3, and the 16 pairings by chance square to 880.
	want := &eval.Metrics{
		Count: 4, QWK: 1 - (10.0/4)/(880.0/16), Accuracy: 0.5, WithinOne: 0.75, Distance: 1,
		Coarse: map[string]float64{"barec7": 0.5, "barec5": 0.75, "barec3": 0.75},
		Levels: []eval.LevelMetrics{{1, 1, 0}, {4, 1, 1}, {12, 1, 0}, {15, 1, -3}},
	}
	for why, file := range map[string]string{
		"clean":            gold,
		"from an old Mac":  strings.ReplaceAll(gold, "\n", "\r"),
		"from Excel":       "Levels 2026;;;\r\n\r\n id ;SENTENCE;readability level 19;document\r\n1;\"نعم; لا\";1,0;a\r\n;;;\r\n2;باب;4;a\r\n3;قلم; 12;b\r\n4;بيت;15.0;b",
		"tabs and labels":  "ID\tSentence\tReadability_Level_19\tDocument\n1\tقال \"نعم\"\t1-alif\ta\n2\tباب\t4-dal\ta\n3\tقلم\t12-lam\tb\n4\tبيت\t15-SIN\tb\n",
		"documents apart":  "ID,Sentence,Readability_Level_19,Document\n1,نعم,1,a\n3,قلم,12,b\n2,باب,4,a\n4,بيت,15,b\n",
		"as lines of JSON": `{"id":1,"sentence":"نعم","Readability_Level_19":1,"document":"a"}` + "\n\n" + `{"id":2,"sentence":"باب","Readability_Level_19":"4","document":"a"}` + "\n" + `{"id":3,"sentence":"قلم","Readability_Level_19":12,"document":"b"}` + "\n" + `{"id":4,"sentence":"بيت","Readability_Level_19":15,"document":"b"}`,
	} {
		report, err := compare(file, predictions)
		if err != nil {
			t.Fatalf("%s: %v", why, err)
		}
		if diff := cmp.Diff(want, report.Sentences, cmpopts.EquateApprox(0, 1e-9)); diff != "" || report.Documents.Distance != 2 {
			t.Errorf("%s: documents %+v, sentences:\n%s", why, report.Documents, diff)
		}
	}
}

func TestABadFileNamesItsLineAndCause(t *testing.T) {
	for _, c := range []struct{ gold, predictions, want string }{
		{"ID,Sentence\n1,نعم\n", predictions, "gold.csv lacks a needed column"},
		{"ID,Sentence,Level\n", predictions, "no rows"},
		{strings.Replace(gold, ",15,", ",20,", 1), predictions, `gold.csv:5: "20" is not a level`},
		{strings.Replace(gold, ",4,", ",4.5,", 1), predictions, `gold.csv:3: "4.5" is not a level`},
		{strings.Replace(gold, "باب", "باب,شباك", 1), predictions, "line 3 has 5 cells under 4 columns"},
		{strings.Replace(gold, "باب", `"باب`, 1), predictions, "line 3"},
		{gold, strings.Replace(predictions, "3,12\n", "", 1), `no prediction for the ID "3"`},
		{gold, predictions + "1,2\n", "given.csv:6"},
	} {
		if _, err := compare(c.gold, c.predictions); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
