package vi

import (
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
)

// tags are those of Luong, Nguyen and Dinh (2020), table 1.
var tags = strings.Fields("Nc Nu Nt Nq Nn Nr Vd Ve Vc Vv D An Aa Pd Pp R Cm Cp Cs M E FW ON ID")

// The treebank lacks some of those tags. They are small classes, so a word gets
// one when the graph gave it the broader tag and it is on the class's list. The
// lists are model-labelled.
var narrower = func() map[[2]string]string {
	const directions = "ra,vào,vô,lên,xuống,sang,qua,về,tới,đến,lại,đi"
	table := map[[2]string]string{}
	for _, class := range []struct{ broad, narrow, words string }{
		{"Nn", "Nt", `ngày,đêm,sáng,trưa,chiều,tối,khuya,hôm,buổi,bữa,tuần,tháng,năm,mùa,lúc,khi,hồi,thuở,dạo,lát,chốc,thời,
			xưa,mai,nay,giờ,phút,giây,thế kỉ,thập kỉ,thập niên,thời kì,thời đại,thời điểm,thời gian,hiện nay,hiện tại,bây giờ,
			bấy giờ,hôm nay,hôm qua,hôm kia,ngày mai,ngày kia,ngày nay,ngày xưa,ban ngày,ban đêm,ban đầu,ban mai,nửa đêm,
			bình minh,hoàng hôn,quá khứ,tương lai,chủ nhật,trước đây,trước kia,sau này,mai sau,gần đây`},
		{"Vv", "Vd", directions + ",trở về,trở lại,lùi,rời"},
		{"Vv", "Ve", "có,còn,mất,hết,ở,thuộc,gồm,bao gồm,tồn tại,xuất hiện,biến mất,xảy ra,thành,hóa,trở thành,trở nên,biến thành,bị,được"},
		{"Vv", "Vc", "là,bằng,như,hơn,kém,thua,giống,khác,tựa,hệt,ngang,tương đương,tương tự"},
		{"R", "D", directions},
		{"Aa", "An", `nhiều,ít,đông,vắng,thưa,đầy,vơi,đủ,thiếu,thừa,cao,thấp,dài,ngắn,rộng,hẹp,sâu,nông,cạn,dày,mỏng,nặng,nhẹ,
			xa,gần,lâu,to,nhỏ,lớn,bé,ít ỏi,đông đảo`},
		{"Pp", "Pd", `này,nọ,kia,ấy,đó,đây,đấy,nay,nãy,vậy,thế,nào,đâu,gì,sao,bao,bao nhiêu,bấy nhiêu,bao giờ,bây giờ,bấy giờ,
			thế này,thế nào,như thế,như vậy,ni,nớ,tê,mô,rứa`},
		{"", "E", "ôi,ồ,ối,ái,úi,ủa,chao,chao ôi,ôi chao,than ôi,hỡi,hỡi ôi,ơ kìa,trời ơi,eo ôi,ái chà,vâng,ừ,ờ,ừm,ơi,hoan hô"},
		{"", "ON", `ầm,ầm ầm,ào ào,rào rào,ào ạt,rì rào,rì rầm,róc rách,tí tách,lách cách,lách tách,lộp bộp,lộp độp,leng keng,lanh canh,
			loảng xoảng,lạch cạch,lạch bạch,xào xạc,sột soạt,vi vu,vù vù,vo ve,ù ù,líu lo,líu ríu,ríu rít,chiêm chiếp,chíp,meo,meo meo,
			gâu,gâu gâu,quác,quang quác,cạp cạp,quạc,cục tác,ộp,ồm ộp,ủn ỉn,ụt ịt,eng éc,be be,oa oa,hu hu,ha ha,hi hi,hì hì,khúc khích,
			khanh khách,thút thít,thình thịch,tích tắc,kẽo kẹt,cót két,ken két,răng rắc,đùng đùng,đoàng,bùm,rầm,rầm rầm,ùm,tõm,bõm,
			bì bõm,lao xao,râm ran,ra rả,inh ỏi,khò khò,phì phò,reng,bíp`},
	} {
		for word := range strings.SplitSeq(class.words, ",") {
			table[[2]string{class.broad, strings.TrimSpace(word)}] = class.narrow
		}
	}
	return table
}()

// refine turns the graph's tag into the paper's. A foreign word has a syllable
// that Vietnamese cannot spell.
func refine(token lang.Token, foreign bool) {
	detail := tagger.DetailOf(token)
	if tag, ok := narrower[[2]string{"", token.Form}]; ok {
		detail.Tag = tag
		if tag == "E" {
			token.POS = "INTJ"
		}
		return
	}
	open := detail.Tag == "Nn" || detail.Tag == "Vv" || detail.Tag == "Aa"
	switch tag, listed := narrower[[2]string{detail.Tag, token.Form}]; {
	case listed:
		detail.Tag = tag
	case open && foreign && (detail.Shape == tagger.Lower || detail.Shape == tagger.Capital):
		detail.Tag = "FW"
	case (detail.Tag == "Vv" || detail.Tag == "Aa") && detail.Syllables >= 4:
		detail.Tag = "ID"
	}
}
