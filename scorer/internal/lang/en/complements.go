package en

import (
	"slices"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// The common verbs, by what may follow them. The lists are model-labelled.
var (
	takeInfinitive = strings.Split(`agree,aim,arrange,ask,beg,begin,choose,claim,come,continue,dare,decide,expect,fail,fight,force,get ready,go,go on,`+
		`help,hope,hurry,learn,like,long,love,mean,need,offer,pause,plan,promise,refuse,rush,seem,start,swear,try,try hard,wait,want,wish,work`, ",")
	takeClause = strings.Split(`accept,add,admit,agree,announce,answer,argue,ask,believe,check,claim,complain,cry,decide,expect,explain,fear,feel,find,`+
		`find out,guess,hear,hint,hope,know,learn,make sure,mean,notice,point out,promise,prove,remember,repeat,reply,report,say,see,sense,shout,`+
		`show,state,stress,suggest,swear,think,understand,warn,whisper,wish,wonder,work out`, ",")
	takeNoObject = strings.Split(`agree,appear,come,come out,come up,complain,die,disappear,do well,fall,fall down,get better,get there,get worse,go,`+
		`go away,go on,go up,happen,last,laugh,live,look,rise,sit,sleep,stay,step down,succeed,take part,take place,talk,think,travel,wait,work together`, ",")
	needObject = strings.Split(`allow,ask for,blame,bring,bring back,bring in,cause,circle,create,cut,do,find,get,give,go to,go with,have,hold,keep,`+
		`like better,look at,look for,look like,lower,make,name,near,need,put,put out,raise,send,solve,take,tell,tell about,think about,turn down,use,want`, ",")
)

// takesComplement reports whether a verb can take what follows the verb at a token: an
// infinitive, a clause, an object or nothing.
func takesComplement(verb, tag string, s *lang.Sentence, i int) bool {
	next := s.At(i + 1)
	switch {
	case tag == "VBN" && s.At(beforeAdverbs(s, i)).Lemma != "have": // A passive, whose subject is its object.
		return !slices.Contains(takeNoObject, verb) && verb != "have" && verb != "get" || verb == "think" && next.Form == "to"
	case next.Form == "to" && next.POS == "PART":
		return slices.Contains(takeInfinitive, verb)
	case next.Form == "that" && next.POS == "SCONJ":
		return slices.Contains(takeClause, verb)
	case opensNounPhrase(next):
		return !slices.Contains(takeNoObject, verb) || verb == "think" && next.POS == "PRON"
	}
	return !slices.Contains(needObject, verb)
}

// beforeAdverbs returns the index of the token before a verb and its adverbs, where an auxiliary stands.
func beforeAdverbs(s *lang.Sentence, verb int) int {
	i := verb - 1
	for s.At(i).POS == "ADV" || s.At(i).Form == "not" {
		i--
	}
	return i
}
