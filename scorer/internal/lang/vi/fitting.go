package vi

import (
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// echoReach is how many tokens to each side an easier word must not stand already.
const echoReach = 2

var (
	// nominalizers make a noun of the verb or adjective after them.
	nominalizers = setOf("sự,cuộc,niềm,nỗi,lòng,tính")
	// determiners show that the next word serves as a noun.
	determiners = setOf("những,các,mọi,mỗi,của")
	// phraseStarts and phraseEnds mark a phrase, which cannot serve as a noun as a compound word can.
	phraseStarts = setOf("rất,quá,hơi,không,chưa,có,được,bị,dễ,khó,đáng,hay,làm,cho,đi,nói,biết,hết,tự,cùng,mãi,nhiều,ít")
	phraseEnds   = setOf("ra,vào,lên,xuống,lại,đi,về,đến,tới,qua,theo,xong,hết,thêm,bớt,được,thành,nên,rõ,kĩ,nhau,hơn,nhất,lấy,dần,cho,với,mãi,sẵn")
	// degreesBefore and degreesAfter grade a word.
	degreesBefore = setOf("rất,quá,khá,hơi,thật,càng,vô cùng,hết sức,cực kì,rất đỗi")
	degreesAfter  = setOf("quá,lắm,hơn,nhất,vô cùng")
	negations     = setOf("không,chẳng,chưa,chả")
	// classifiers are the nouns that begin many plain phrases, and that cannot follow one another.
	classifiers = setOf("người,kẻ,nhà,vị,sự,cuộc,niềm,nỗi,lòng,lời,điều,cái,con,chiếc,bài,buổi,cơn,trận,mối,tấm,ngôi,câu,bức,cuốn,món,vùng,miền")
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.SplitSeq(words, ",") {
		set[word] = true
	}
	return set
}

// fit returns a synonym as it can stand in a token's place, if it can. It is listed under pos.
func fit(synonym lang.Synonym, pos string, s *lang.Sentence, i int) (fitted lang.Synonym, ok bool) {
	before, after := s.At(i-1).Form, s.At(i+1).Form
	graded := degreesBefore[before] || degreesAfter[after]
	first := firstSyllable(synonym.Form)
	// The sentence's own word of degree, classifier or count serves for the synonym's.
	counted := determiners[before] && before != "của" || s.At(i-1).POS == "NUM"
	served := first == "rất" && (graded || negations[before]) || pos == "NOUN" && (classifiers[first] && first == before || first == "các" && counted)
	if served && first != synonym.Form {
		_, synonym.Lemma, _ = strings.Cut(synonym.Lemma, " ")
		_, synonym.Form, _ = strings.Cut(synonym.Form, " ")
	}
	word := synonym.Form
	first, last := firstSyllable(word), lastSyllable(word)
	switch {
	case lastSyllable(before) == first, last == firstSyllable(after), echoes(word, s, i):
		return synonym, false
	case pos == "NOUN":
		return synonym, first == word || !classifiers[first] || !classifiers[before]
	case servesAsNoun(s, i):
		return synonym, syllables(word) == 2 && !phraseStarts[first] && !phraseEnds[last]
	case negations[first] && (negations[before] || graded), graded && (last == "nhất" || last == "hơn"):
		return synonym, false
	case last == "nhau" && (after == "với" || pos == "VERB" && isNominal(s.At(i+1))):
		return synonym, false
	}
	return synonym, pos != "ADJ" || syllables(word) > 1 || syllables(s.At(i).Form) == 1 || !needsTwoSyllables(s, i)
}

// servesAsNoun reports whether the word before a verb or an adjective makes a noun of it.
func servesAsNoun(s *lang.Sentence, i int) bool {
	before := s.At(i - 1).Form
	return nominalizers[before] || determiners[before] || before == "việc" && !s.At(i+1).Word && s.At(i).POS != "ADJ"
}

// needsTwoSyllables reports whether one syllable would limp in an adjective's place: after
// "một cách", or in a list with adjectives of two.
func needsTwoSyllables(s *lang.Sentence, i int) bool {
	for _, side := range []int{-1, 1} {
		link, other := s.At(i+side).Form, s.At(i+2*side)
		if (link == "và" || link == ",") && other.POS == "ADJ" && syllables(other.Form) > 1 {
			return true
		}
	}
	return lastSyllable(s.At(i-1).Form) == "cách"
}

// echoes reports whether a word already stands beside a token, as it does in a pair of synonyms.
func echoes(word string, s *lang.Sentence, i int) bool {
	for distance := 1; distance <= echoReach; distance++ {
		if s.At(i-distance).Form == word || s.At(i+distance).Form == word {
			return true
		}
	}
	return false
}

func isNominal(token *lang.Analysis) bool {
	return token.POS == "NOUN" || token.POS == "PROPN" || token.POS == "PRON" || token.POS == "DET"
}

func syllables(word string) int { return strings.Count(word, " ") + 1 }

func firstSyllable(word string) string {
	first, _, _ := strings.Cut(word, " ")
	return first
}

func lastSyllable(word string) string { return word[strings.LastIndexByte(word, ' ')+1:] }
