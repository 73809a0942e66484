package vi

import (
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/text"
)

var titles = strings.Fields("tp tx tt q p gs pgs ts ths th tskh bs ks ls nxb mr mrs ms dr st")

func splitting() text.Rules {
	return text.Rules{
		Titles:        titles,
		Abbreviations: strings.Fields("vv tcn scn"),
		Numbered:      strings.Fields("tr đt no"),
		Starters: strings.Fields(`tôi chúng nó họ em bé mẹ bố ông bà cô các những một mỗi mọi đó đây nhưng và rồi vì nếu khi
			sau trong ở với từ còn tuy hôm ngày người có không hãy`),
		BeforeLetter: strings.Fields(`chữ điểm vitamin`),
		Speech: append(strings.Fields(`nói hỏi đáp bảo kêu reo hét la gọi thốt quát gào thét thưa nhắc dặn giục mắng gắt than rên
			khen hô nghĩ khuyên`),
			"trả lời", "thì thầm", "thầm thì", "thì thào", "lẩm bẩm", "thắc mắc", "giải thích", "năn nỉ", "van xin", "nài nỉ",
			"càu nhàu", "cằn nhằn", "thở dài", "lên tiếng", "cất tiếng", "ra lệnh", "đề nghị", "nhận xét", "tiếp lời", "thủ thỉ",
			"an ủi", "gầm lên", "mếu máo", "chia sẻ", "cho biết", "khẳng định"),
		SpeakerWords:       5,
		CapitalAfterSpeech: true,
	}
}
