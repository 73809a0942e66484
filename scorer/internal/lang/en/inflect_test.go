package en

import (
	"strings"
	"testing"
)

func TestVerbsAreConjugated(t *testing.T) {
	for _, forms := range []string{
		"stop stops stopping stopped stopped", "go goes going went gone", "try tries trying tried tried", "use uses using used used",
		"agree agrees agreeing agreed agreed", "die dies dying died died", "quit quits quitting quit quit", "open opens opening opened opened",
		"admit admits admitting admitted admitted", "undo undoes undoing undid undone", "fix fixes fixing fixed fixed",
		"panic panics panicking panicked panicked", "play plays playing played played", "have has having had had", "need needs needing needed needed",
	} {
		want := strings.Fields(forms)
		for i, tag := range []string{"VB", "VBZ", "VBG", "VBD", "VBN"} {
			if got := conjugate(want[0], tag); got != want[i] {
				t.Errorf("%s as %s is %q, want %q", want[0], tag, got, want[i])
			}
		}
	}
	if got := conjugate("be", "VBD"); got != "" {
		t.Errorf("got %q, though the tag does not tell was from were", got)
	}
}

func TestNounsGetTheirPluralAndArticle(t *testing.T) {
	for noun, want := range map[string]string{
		"box": "a boxes", "enemy": "an enemies", "child": "a children", "hour": "an hours", "union": "a unions",
		"fireman": "a firemen", "human": "a humans", "mess": "a messes", "advice": "an ",
	} {
		if got := indefiniteArticle(noun) + " " + plural(noun); got != want {
			t.Errorf("%s gives %q, want %q", noun, got, want)
		}
	}
}

func TestShortAdjectivesAreCompared(t *testing.T) {
	for adjective, want := range map[string]string{
		"big": "bigger biggest", "huge": "huger hugest", "happy": "happier happiest", "gentle": "gentler gentlest",
		"good": "better best", "tired": " ", "careful": " ",
	} {
		if got := compare(adjective, false) + " " + compare(adjective, true); got != want {
			t.Errorf("%s gives %q, want %q", adjective, got, want)
		}
	}
}
