package en

import (
	"slices"
	"strings"
)

// irregularVerbs gives the past tense and the past participle.
var irregularVerbs = func() map[string][2]string {
	table := map[string][2]string{}
	for verb := range strings.SplitSeq(`arise arose arisen,awake awoke awoken,be was been,bear bore borne,beat beat beaten,become became become,
		begin began begun,befall befell befallen,behold beheld,beseech besought,bend bent,bet bet,bid bid,bind bound,bite bit bitten,bleed bled,blow blew blown,break broke broken,breed bred,bring brought,
		broadcast broadcast,build built,burst burst,buy bought,cast cast,catch caught,choose chose chosen,cling clung,come came come,cost cost,
		creep crept,cut cut,deal dealt,dig dug,do did done,draw drew drawn,drink drank drunk,drive drove driven,dwell dwelt,eat ate eaten,fall fell fallen,
		feed fed,feel felt,fight fought,find found,flee fled,fling flung,fly flew flown,forbid forbade forbidden,forecast forecast,
		forget forgot forgotten,forsake forsook forsaken,forgive forgave forgiven,freeze froze frozen,get got,give gave given,go went gone,grind ground,grow grew grown,
		hang hung,have had,hear heard,hide hid hidden,hit hit,hold held,hurt hurt,keep kept,kneel knelt,know knew known,lay laid,lead led,
		leave left,lend lent,let let,light lit,lose lost,make made,mean meant,meet met,pay paid,put put,quit quit,read read,rid rid,
		ride rode ridden,ring rang rung,rise rose risen,run ran run,say said,see saw seen,seek sought,sell sold,send sent,set set,sew sewed sewn,
		shake shook shaken,shed shed,shine shone,shoot shot,show showed shown,shrink shrank shrunk,shut shut,sing sang sung,sink sank sunk,
		sit sat,slay slew slain,sleep slept,slide slid,sling slung,slit slit,smite smote smitten,sow sowed sown,speak spoke spoken,speed sped,spend spent,spin spun,
		spit spat,split split,spread spread,spring sprang sprung,stand stood,steal stole stolen,stick stuck,sting stung,stink stank stunk,
		stride strode stridden,strike struck,strive strove striven,string strung,swear swore sworn,sweep swept,swell swelled swollen,swim swam swum,swing swung,
		take took taken,teach taught,tear tore torn,tell told,think thought,throw threw thrown,thrust thrust,tread trod trodden,
		wake woke woken,wear wore worn,weave wove woven,weep wept,wet wet,win won,wind wound,wring wrung,write wrote written`, ",") {
		parts := strings.Fields(verb)
		table[parts[0]] = [2]string{parts[1], parts[len(parts)-1]}
	}
	return table
}()

var (
	// verbPrefixes leave a verb as irregular as it was: undo, overcome.
	verbPrefixes = strings.Fields("re un over under out mis with up fore")
	// stressedLast are the longer verbs that double their last letter.
	stressedLast = strings.Fields(`admit begin commit compel control equip expel forbid forget format kidnap occur omit outrun outwit patrol
		permit prefer program propel rebel refer regret repel rerun reset submit transfer transmit unplug unwrap unzip upset overlap`)
	irregularPlurals = map[string]string{
		"child": "children", "person": "people", "foot": "feet", "tooth": "teeth", "mouse": "mice", "goose": "geese", "ox": "oxen",
		"life": "lives", "knife": "knives", "wife": "wives", "leaf": "leaves", "half": "halves", "shelf": "shelves", "thief": "thieves",
		"wolf": "wolves", "loaf": "loaves", "calf": "calves", "elf": "elves", "scarf": "scarves", "self": "selves", "hoof": "hooves",
		"hero": "heroes", "potato": "potatoes", "tomato": "tomatoes", "echo": "echoes", "volcano": "volcanoes", "quiz": "quizzes",
		"sheep": "sheep", "deer": "deer", "fish": "fish", "series": "series", "species": "species", "aircraft": "aircraft",
		"crisis": "crises", "basis": "bases", "analysis": "analyses", "human": "humans", "stomach": "stomachs", "monarch": "monarchs",
	}
	irregularDegrees = map[string][2]string{
		"good": {"better", "best"}, "bad": {"worse", "worst"}, "far": {"farther", "farthest"}, "little": {"smaller", "smallest"},
	}
	// qualities are mass nouns that take "a" before an adjective: "a deep anger".
	qualities = strings.Fields(`anger beauty calm charm comfort confusion courage delight excitement faith fame fury grace greed grief happiness hate
		hatred heat honesty hunger love patience peace pity pride respect rest shame silence sleep strength trust warmth wisdom`)
	// massNouns have no plural in their usual sense, and take no "a".
	massNouns = strings.Fields(`advice air applause baggage blame blood bravery bread care cash clapping clothing crying damage dark dirt dust earth
		equipment evidence farming fighting fun furniture garbage gear gold gossip grass guilt harm hay health help homework
		housing ice information jewelry junk knowledge laughter learning luck luggage magic mail meat money mud music news
		nonsense pay permission poetry praise progress proof rain research rubbish sadness safety sand scenery slavery smoke
		snow soil spending steam stuff support talking teamwork thanks thinking traffic training trash travel violence waste
		wealth weather wool work worship worth`)
	pluralNouns = strings.Fields("people children men women police cattle clothes goods pants trousers earnings savings belongings remains riches stairs")
)

// conjugate returns the form of a verb that has a tag, or "" if the tag does not decide it.
func conjugate(verb, tag string) string {
	switch {
	case verb == "lie", verb == "be" && tag != "VBG" && tag != "VBN": // Lay or lied; was or were.
		return map[string]string{"lie VB": "lie", "lie VBZ": "lies", "lie VBG": "lying", "be VBZ": "is"}[verb+" "+tag]
	case tag == "VB":
		return verb
	case tag == "VBZ" && verb == "have":
		return "has"
	case tag == "VBZ" && strings.HasSuffix(verb, "o") && !strings.HasSuffix(verb, "oo"):
		return verb + "es"
	case tag == "VBZ":
		return withS(verb)
	case tag == "VBG":
		return presentParticiple(verb)
	case tag == "VBD":
		return pastForms(verb)[0]
	case tag == "VBN":
		return pastForms(verb)[1]
	}
	return ""
}

func presentParticiple(verb string) string {
	switch {
	case strings.HasSuffix(verb, "ie"):
		return verb[:len(verb)-2] + "ying"
	case verb != "be" && strings.HasSuffix(verb, "e") && !endsWithAny(verb, "ee", "oe", "ye"):
		return verb[:len(verb)-1] + "ing"
	}
	return doubled(verb) + "ing"
}

func pastForms(verb string) [2]string {
	if forms, ok := irregularVerbs[verb]; ok {
		return forms
	}
	for _, prefix := range verbPrefixes {
		if stem, ok := strings.CutPrefix(verb, prefix); ok && verb != "relay" && irregularVerbs[stem] != [2]string{} {
			return [2]string{prefix + irregularVerbs[stem][0], prefix + irregularVerbs[stem][1]}
		}
	}
	past := strings.TrimSuffix(doubled(verb), "e") + "ed"
	if endsInConsonantY(verb) {
		past = verb[:len(verb)-1] + "ied"
	}
	return [2]string{past, past}
}

// doubled returns a verb as it is spelt before -ed and -ing: stopp, panick.
func doubled(verb string) string {
	switch {
	case len(verb) > 2 && isShortSyllable(strings.ReplaceAll(verb, "qu", "qw")) && countSyllables(verb) == 1, slices.Contains(stressedLast, verb):
		return verb + verb[len(verb)-1:]
	case strings.HasSuffix(verb, "ic"):
		return verb + "k"
	}
	return verb
}

// compare returns an adjective's comparative or superlative, or "" if it takes "more" and "most".
func compare(adjective string, superlative bool) string {
	forms, irregular := irregularDegrees[adjective]
	switch syllables := countSyllables(adjective); {
	case irregular:
	case syllables == 2 && endsInConsonantY(adjective):
		stem := strings.TrimSuffix(adjective, "y")
		forms = [2]string{stem + "ier", stem + "iest"}
	case syllables == 1 && !strings.HasSuffix(adjective, "ed"), endsWithAny(adjective, "tle", "ple"):
		stem := strings.TrimSuffix(doubled(adjective), "e")
		forms = [2]string{stem + "er", stem + "est"}
	}
	if superlative {
		return forms[1]
	}
	return forms[0]
}

// plural returns a noun's plural, or "" if it has none.
func plural(noun string) string {
	switch irregular := irregularPlurals[noun]; {
	case irregular != "":
		return irregular
	case isPlural(noun):
		return noun
	case isMass(noun):
		return ""
	case strings.HasSuffix(noun, "man"):
		return strings.TrimSuffix(noun, "man") + "men"
	}
	return withS(noun)
}

func isMass(noun string) bool {
	return slices.Contains(massNouns, noun) || isQuality(noun)
}

func isQuality(noun string) bool {
	return slices.Contains(qualities, noun) || strings.HasSuffix(noun, "ness") && !slices.Contains([]string{"illness", "business", "weakness", "witness"}, noun)
}

// isPlural is for a dictionary form, which ends in s for "goods" but also for "mess".
func isPlural(noun string) bool {
	return slices.Contains(pluralNouns, noun) || strings.HasSuffix(noun, "s") && !endsWithAny(noun, "ss", "us", "is", "gas", "bias", "chaos", "lens", "news", "ics")
}

func withS(word string) string {
	switch {
	case endsWithAny(word, "s", "x", "z", "ch", "sh"):
		return word + "es"
	case endsInConsonantY(word):
		return word[:len(word)-1] + "ies"
	}
	return word + "s"
}

func endsInConsonantY(word string) bool {
	return strings.HasSuffix(word, "y") && !endsWithAny(word, "ay", "ey", "oy", "uy")
}

func endsWithAny(word string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// indefiniteArticle goes by a word's first sound.
func indefiniteArticle(word string) string {
	begins := func(starts ...string) bool {
		return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(word, start) })
	}
	if begins("hour", "honest", "honor", "honour", "heir", "unim", "unin", "unid") ||
		begins("a", "e", "i", "o", "u") && !begins("uni", "use", "usu", "usa", "uti", "eu", "one", "once", "unanim") {
		return "an"
	}
	return "a"
}
