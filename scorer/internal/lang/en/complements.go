package en

import (
	"slices"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// The common verbs, by what may follow them. The lists are model-labelled.
var (
	takeInfinitive = strings.Split(`agree,aim,arrange,ask,be enough,beg,begin,bend,choose,claim,come,continue,dare,decide,expect,fail,fight,force,`+
		`forget,gather,get ready,go,go on,happen,hate,help,hope,hurry,join,learn,leave,like,long,love,manage,mean,meet,`+
		`move,need,offer,pause,pay,plan,pretend,promise,refuse,return,run,rush,seem,start,stay,struggle,swear,try,`+
		`try hard,turn,wait,walk,want,wish,work`, ",")
	takeClause = strings.Split(`accept,add,admit,agree,announce,answer,argue,ask,beg,believe,bet,check,claim,complain,cry,decide,demand,dream,`+
		`expect,explain,fear,feel,figure out,find,find out,forget,guess,hear,hint,hope,imagine,insist,know,learn,`+
		`make sure,mean,notice,order,point out,pray,pretend,promise,prove,realize,remember,repeat,reply,report,say,see,`+
		`sense,shout,show,state,stress,suggest,suppose,swear,teach,tell,think,understand,warn,whisper,wish,wonder,`+
		`work out,worry,write,yell`, ",")
	takeGerund = strings.Split(`admit,avoid,begin,come,continue,enjoy,fear,finish,give up,go,go on,hate,imagine,include,keep,like,love,mean,mind,`+
		`miss,put off,quit,regret,remember,risk,run,sit,stand,start,stay,stop,suggest,think about,try,walk`, ",")
	// refuseInfinitive take no "to" after their object: "let him go".
	refuseInfinitive = strings.Fields("hope let make say stop suggest")
	takeNoObject     = strings.Split(`agree,appear,argue,belong,come,come back,come out,come up,complain,die,disappear,do well,fade,fall,fall down,`+
		`fit in,flow,frown,get along,get better,get there,get worse,give in,glow,go,go away,go back,go on,hang around,`+
		`happen,hold on,hurry,last,laugh,lie,listen,live,look,move on,rise,sit,sleep,sparkle,speak up,stare,stay,`+
		`step down,step in,succeed,take part,take place,talk,think,travel,wait,wander,work together`, ",")
	needObject = strings.Split(`admire,allow,annoy,ask for,blame,bring,bring back,bring in,build up,carry,carry out,catch,cause,circle,create,`+
		`cut,destroy,do,enjoy,fill,find,get,give,go to,go with,hate,have,hit,hold,include,keep,let,like,like better,`+
		`look at,look for,look like,lower,make,name,near,need,own,pick,protect,put,put out,raise,scare,send,solve,`+
		`surprise,take,tell,tell about,think about,throw,turn down,upset,use,want`, ",")
)

// takesComplement reports whether a verb can take what follows the verb at a token: an
// infinitive, a gerund, a clause, an object or nothing.
func takesComplement(verb, tag string, s *lang.Sentence, i int) bool {
	next, after := s.At(i+1), s.At(i+2)
	switch {
	case tag == "VBN" && s.At(beforeAdverbs(s, i)).Lemma != "have": // A passive, whose subject is its object.
		return !slices.Contains(takeNoObject, verb) && !slices.Contains([]string{"have", "get", "let"}, verb) || verb == "think" && next.Form == "to"
	case next.Form == "to" && next.POS == "PART":
		return slices.Contains(takeInfinitive, verb)
	case next.Form == "that" && next.POS == "SCONJ",
		slices.Contains([]string{"i", "he", "she", "we", "they"}, next.Form) && (after.POS == "VERB" || after.POS == "AUX"):
		return slices.Contains(takeClause, verb)
	case next.POS == "VERB" && strings.HasSuffix(next.Form, "ing") && next.Form != next.Lemma:
		return slices.Contains(takeGerund, verb)
	case (next.POS == "PRON" || next.POS == "PROPN") && after.Form == "to" && after.POS == "PART" && slices.Contains(refuseInfinitive, verb):
		return false
	case opensNounPhrase(next):
		return !slices.Contains(takeNoObject, verb) || verb == "think" && next.POS == "PRON"
	}
	return !slices.Contains(needObject, verb) || followsItsObject(s, i)
}

// followsItsObject reports whether a verb's object stands before its subject: "all that he owned".
func followsItsObject(s *lang.Sentence, verb int) bool {
	i := beforeRun(s, verb, func(word *lang.Analysis) bool { return isAdverb(word) || word.POS == "AUX" })
	isSubject := s.At(i).POS == "PROPN" || slices.Contains([]string{"i", "you", "he", "she", "it", "we", "they"}, s.At(i).Form)
	return isSubject && (s.At(i-1).POS == "NOUN" || slices.Contains([]string{"which", "whom", "what", "all"}, s.At(i-1).Form) || s.At(i-1).Form == "that" && s.At(i-1).POS == "PRON")
}

// beforeAdverbs returns the index of the token before a verb and its adverbs, where an auxiliary stands.
func beforeAdverbs(s *lang.Sentence, verb int) int { return beforeRun(s, verb, isAdverb) }

func isAdverb(word *lang.Analysis) bool { return word.POS == "ADV" || word.Form == "not" }

// longestRun bounds a look back, so that time stays linear in a sentence of nothing but modifiers.
const longestRun = 16

// beforeRun returns the index of the token before a word and the run of tokens that leads up to it.
func beforeRun(s *lang.Sentence, word int, isInRun func(*lang.Analysis) bool) int {
	i := word - 1
	for i >= word-longestRun && isInRun(s.At(i)) {
		i--
	}
	return i
}
