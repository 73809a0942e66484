package identify

import (
	"strings"
	"sync"
)

// foreignStopWords are the commonest words of languages that share a script with ours,
// less those that are common in ours. The list is model-labelled. A language that
// is added needs nothing taken off it.
var foreignStopWords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for _, words := range []string{
		// French
		`le la les un une des du de et est sont je tu il elle nous vous ils elles ne pas que qui dans sur avec au aux ce
		cette ces ses sa mon ma mes leur mais où très était être avait c'est j'ai qu'il n'est suis à petit petite tout pour par
		reste fait comme sous chez`,
		// Spanish, Portuguese, Italian and Romanian
		`el los las una unos es en y del al por para con se su sus lo muy pero como más está están yo mi tiene era hay fue
		os um uma não é são da dos das na em com ele ela eu você muito mas foi meu minha
		gli di che non sono è della nel una per io ho ha si mio molto anche questo și este în cu pe nu sunt`,
		// German, Dutch and Scandinavian
		`der die das den dem ein eine einen und ist sind ich du er sie wir nicht mit von zu auf für im auch sich aus nach
		het een van ik je hij zij niet zijn op dat voor naar heeft och og är ett jag jeg det att på med ikke inte som har av af`,
		// Indonesian, Tagalog, Swahili, Turkish, Polish, Czech, Finnish and Hungarian
		`yang dan ini itu ke dari dengan untuk tidak saya aku ada adalah akan pada sedang ang ng mga ay ako siya kwa ya wa ni
		bir ve bu için çok ile değil nie się jest że jak ale jsem jsou ja ei oli että hän az egy és nem hogy`,
		// Persian, also as it is typed with the Arabic kaf and yeh
		`از به در را که كه است این اين آن با برای براي می مي یک يك تا بود شد کرد كرد هست هستم هستند نیست نيست دارد دارم خود
		او شما آنها های هاي شده کند كند باشد اند رفت رفتم رفتند آمد خیلی خيلي امروز دوست خانه خوب`,
		// Urdu, Pashto and Kurdish
		`ہے ہیں کے کی کا کو میں سے نے اور یہ وہ پر تھا تھی نہیں ایک ہوں په دی چې ته څخه لە بە ئەو بۆ کە`,
	} {
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
	}
	return set
})
