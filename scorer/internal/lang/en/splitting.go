package en

import (
	"slices"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/text"
)

var titles = strings.Fields("mr mrs ms mx dr prof rev hon gen col lt sgt capt gov sen rep pres mt st vs cf viz messrs")

func splitting() text.Rules {
	return text.Rules{
		Titles:        slices.Concat(titles, strings.Fields("e.g i.e eg p.s et")),
		Abbreviations: strings.Fields("etc inc ltd co corp bros jr sr dept univ st dr ave rd blvd approx al ft lb lbs oz"),
		Numbered:      strings.Fields("no nos p pp vol ch fig figs sec art eq ca jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues thu thur thurs fri ext apt tel ph"),
		BeforeLetter:  strings.Fields(`a an letter capital grade vitamin plan`),
		Starters: strings.Fields(`a an the this that these those there here i you he she it we they my your his her its our their
			who what when where why how which and but or so yet then now next later soon today yesterday tomorrow however also still
			if as after before because although while since once in on at for from with by to is are was were do does did can could
			would should has have had let please some many most all each every both one no not yes last everyone nobody`),
		Speech: strings.Fields(`said says asked asks answered answers replied replies cried cries called calls shouted shouts
			yelled yells screamed screams whispered whispers exclaimed exclaims added adds explained explains wondered wonders
			thought thinks muttered mutters mumbled murmured sighed sighs laughed laughs giggled giggles chuckled gasped gasps
			groaned groans moaned grumbled growled growls roared roars squeaked squeaks squealed shrieked sobbed wailed whined
			begged begs pleaded demanded demands insisted warned warns ordered commanded suggested agreed announced declared
			repeated continued began interrupted inquired enquired protested complained cheered sang sings snapped hissed barked
			bellowed boomed croaked chirped quacked clucked teased urged promised admitted remarked responded stammered told tells`),
		SpeakerWords: 3,
	}
}
