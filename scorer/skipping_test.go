package scorer_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
	"github.com/readlevel/readlevel/scorer"
)

var stories = map[string]string{
	"ar": "نام القط.\nأكل الولد.\nطار العصفور.",
	"vi": "Bé đi học.\nMẹ đi chợ.\nBà ở nhà.",
	"en": "The cat sat.\nThe dog ran.\nThe hen hid.",
}

// slice returns a part of a text by a result's offsets.
func slice(sent string, start, end int) string { return string([]rune(sent)[start:end]) }

func levelled(r *schema.Result) (sentences []string) {
	for _, s := range r.Sentences {
		sentences = append(sentences, strings.Join(strings.Fields(s.Text), " "))
	}
	return sentences
}

func scoreWithText(t *testing.T, s *scorer.Scorer, doc schema.Document) *schema.Result {
	t.Helper()
	doc.ID, doc.Include = "test", []schema.Include{schema.IncludeText}
	result, err := s.Score(t.Context(), &doc)
	if err != nil {
		t.Errorf("%q: %v", doc.Text, err)
		return &schema.Result{}
	}
	return result
}

// checkWrappers puts each wrapper after a language's story, or around it at a §. The
// story must be all that is levelled.
func checkWrappers(t *testing.T, s *scorer.Scorer, language string, reason schema.SkipReason, wrappers ...string) {
	t.Helper()
	story := stories[language]
	clean := scoreWithText(t, s, schema.Document{Text: story})
	for _, wrapper := range wrappers {
		texts := []string{strings.Replace(wrapper, "§", story, 1)}
		if !strings.Contains(wrapper, "§") {
			texts = []string{story + "\n" + wrapper, story + "\r\n\r\n" + wrapper + "\r\n"}
		}
		for _, sent := range texts {
			got := scoreWithText(t, s, schema.Document{Text: sent})
			if !slices.Equal(levelled(got), levelled(clean)) || got.Level != clean.Level || got.Words != clean.Words {
				t.Errorf("%q: levelled %q", wrapper, levelled(got))
				break
			}
			if !slices.ContainsFunc(got.Skipped, func(skip schema.Skipped) bool {
				return skip.Reason == reason && skip.Text == slice(sent, skip.Start, skip.End)
			}) {
				t.Errorf("%q: skipped %+v, want %s", wrapper, got.Skipped, reason)
				break
			}
		}
	}
}

func TestCreditsAreSkipped(t *testing.T) {
	s := open(t, scorer.Options{})
	for language := range stories {
		checkWrappers(t, s, language, schema.SkippedCredits,
			"License: [CC-BY] Text: Ada Obi Illustration: Tom Reed Translation: Lina Haddad, Omar Ben Ali Language: ar",
			"* License: [CC-BY-NC]\n* Text: Zulu folktale\n* Illustration: Wiehan de Vries\n* Translation: Mai Pham\n* Language: en",
			"Text: Ada Obi\nIllustration: Tom Reed\n§",
			"Pictures: Marta Quillfeather, Jonas Brightwater, Priya Ellington, Tobias Wren",
			"Written and illustrated by Ada Obi.", "Photo: Getty Images", "Source: Wikipedia",
		)
	}
	checkWrappers(t, s, "en", schema.SkippedCredits,
		"By Ada Obi\n§", "by Ada Obi", "A story by Ada Obi", "Retold by Dr. J. R. Obi", "Translated from the French by Paul Roy",
		"Story and pictures: Ada Obi", "Cover design – Studio Nine", "Author: Ada Obi | Illustrator: Tom Reed", "Words by Ada Obi\nPictures by Tom Reed",
		"Illustrated by\nTom Reed", "Photo courtesy of Lakeside Museum", "(Adapted from a West African folktale)", "(From The Little Book of Fables)",
		"— Christina Rossetti", "Adapted from Aesop", "Source: The Daily Planet, 12 May 2019", "AUTHOR: ADA OBI", "Language: English\nEditor: Tom Reed\nLevel: 2",
		"§ (Adapted from Aesop)", "Text: Ada Obi\nMascot: Blue Bear\nEditor: Tom Reed",
	)
	checkWrappers(t, s, "vi", schema.SkippedCredits,
		"(Theo báo Nhi Đồng)", "(Ngân Hà)", "(Sưu tầm)", "(Truyện cổ dân tộc Tày)", "(Phỏng theo truyện ngụ ngôn Ê-dốp)", "(Đồng dao)", "(Minh Hải dịch)",
		"(Trích Dế Mèn phiêu lưu kí, Tô Hoài)", "(Theo Tiếng Việt 2, tập một, NXB Giáo dục, 2003, tr. 15)", "Theo Tuổi Trẻ", "Theo báo Thiếu niên Tiền phong",
		"Tác giả: Lê Thu Hà", "Lời: Minh Anh\nTranh: Kim Duẩn", "Minh hoạ: Bích Khoa", "Người dịch: Phạm Mai", "Nguồn: sưu tầm", "Nguồn: vietnamnet.vn", "Ảnh: TTXVN",
		"Nguyễn Văn An", "Vũ Nho dịch", "(theo lời kể của bà)", "Trích “Góc sân và khoảng trời”", "Truyện cổ tích Việt Nam", "- Trần Đăng Khoa -", "Tác giả: Lê Thu Hà\n§", "§ (Theo Hoàng Trí)", "Biên tập: Thu An - Trình bày: Hải Nam", "Sưu tầm",
	)
	checkWrappers(t, s, "ar", schema.SkippedCredits,
		"تأليف: سعاد الحلبي", "تَأْلِيف: سُعَاد الحَلَبِي\nرُسُوم: نادر يوسف\n§", "بقلم سعاد الحلبي\n§", "بقلم الدكتور نادر يوسف", "قصة ورسوم: ليلى حسن",
		"ترجمة عن الفرنسية: محمد بن سالم", "مراجعة لغوية: د. خالد عمر.", "النص: ليلى حسن\nالرسوم: نادر يوسف\nاللغة: العربية", "إعداد/ هدى سالم",
		"المصدر: مجلة العربي الصغير، العدد 12", "(من كتاب كليلة ودمنة، بتصرف)", "(عن مجلة ماجد)", "(أحمد شوقي)", "نقلا عن موقع حكايات", "منقول", "— أحمد شوقي", "دار النور للنشر والتوزيع", "ترجمها عن الإنجليزية سامي حداد", "رسوم: Tom Reed",
	)
}

func TestRightsAndImprintsAreSkipped(t *testing.T) {
	s := open(t, scorer.Options{})
	for language := range stories {
		checkWrappers(t, s, language, schema.SkippedImprint,
			"© 2021 Sunbird Books. All rights reserved.", "ISBN 978-1-23456-789-7", "Copyright © 2019 by Ada Obi\n\n§",
			"This work is licensed under a Creative Commons Attribution 4.0 International License.",
		)
	}
	checkWrappers(t, s, "en", schema.SkippedImprint,
		"All rights reserved. No part of this publication may be reproduced, stored in a retrieval system, or transmitted in any form without the prior written permission of the publisher.",
		"All rights reserved. No part of this book may be\nreproduced or transmitted in any form or by any\nmeans without written permission from the publisher.",
		"This book may not be copied or resold without the publisher's permission.", "Text copyright © Ada Obi, 2018", "Copyright 2020 Sunbird Books Ltd.", "(c) 2020 Sunbird Books",
		"First published in Great Britain in 2015 by Sunbird Books\n12 Harbour Road, Bristol BS1 4AA\nPrinted in China\n10 9 8 7 6 5 4 3 2 1\n\n§",
		"Sunbird Books, all rights reserved", "§ All rights reserved.", "Published by Sunbird Books", "ISBN-13: 978-1-23456-789-7 (paperback)",
		"This is a work of fiction. Any resemblance to actual persons, living or dead, is purely coincidental.", "Reproduction without written permission is strictly prohibited.",
	)
	checkWrappers(t, s, "vi", schema.SkippedImprint,
		"Bản quyền thuộc về Nhà xuất bản Hoa Sen. Không được sao chép dưới mọi hình thức khi chưa có sự đồng ý bằng văn bản.",
		"Nghiêm cấm sao chép dưới mọi hình thức.", "Bảo lưu mọi quyền.", "Nhà xuất bản Kim Đồng", "NXB Giáo dục, 2010", "Tái bản lần thứ 3",
		"Cuốn sách này không được sao chép hay phát tán nếu không có sự cho phép của tác giả.", "Giấy phép xuất bản số 123/GP-CXB cấp ngày 5/6/2020",
		"Bản quyền © 2020 Công ty Sách Hoa Sen", "In xong và nộp lưu chiểu quý II năm 2020.", "Tác phẩm được bảo hộ bản quyền, nghiêm cấm sao chép khi chưa được phép.",
	)
	checkWrappers(t, s, "ar", schema.SkippedImprint,
		"جميع الحقوق محفوظة للناشر، ولا يجوز نسخ هذا الكتاب دون إذن خطي.", "حقوق الطبع والنشر محفوظة لدار الفراشة الصغيرة\n§", "دار الفراشة، كل الحقوق محفوظة",
		"لا يسمح بإعادة إصدار هذا الكتاب أو تخزينه أو نقله بأي شكل من الأشكال دون إذن مسبق من الناشر.", "الطبعة الأولى ٢٠١٥", "رقم الإيداع: 1234 / 2019",
		"الناشر: دار الفراشة للنشر والتوزيع", "ردمك: 3-45-678-9953-978", "يُمنع نسخ هذه القصة أو تصويرها إلا بإذن كتابي من المؤلف.", "حقوق النشر © 2022 مؤسسة النور",
		"هذا العمل مرخص بموجب رخصة المشاع الإبداعي.", "حقوق هذا الكتاب محفوظة للمؤلف.", "الحقوق كافة محفوظة للمؤلف.", "لا يحق لأحد نسخ هذا الكتاب أو بيعه.",
	)
}

func TestAddressesNotesAndIndexesAreSkipped(t *testing.T) {
	s := open(t, scorer.Options{})
	for language := range stories {
		checkWrappers(t, s, language, schema.SkippedAddress, "https://example.org/stories/cat?page=2", "www.example.org\n§", "hello@example.org", "example.org", "§ https://example.org/a")
	}
	checkWrappers(t, s, "en", schema.SkippedAddress, "Visit us at www.example.org", "For more stories, visit example.org.", "Tel: +44 20 7946 0000", "Address: 12 Harbour Road, Bristol", "E-mail: a@example.org | Web: example.org", "P.O. Box 42, Nairobi")
	checkWrappers(t, s, "vi", schema.SkippedAddress, "Xem thêm tại https://example.org", "Địa chỉ: 55 Quang Trung, Hai Bà Trưng, Hà Nội", "ĐT: (024) 3943 0000 - Fax: (024) 3822 0000")
	checkWrappers(t, s, "ar", schema.SkippedAddress, "للمزيد من القصص زوروا موقعنا: www.example.org", "هاتف ٠١٢٣٤٥٦٧٨", "ص.ب 682 أبو ظبي", "البريد الإلكتروني: a@example.org")

	checkWrappers(t, s, "en", schema.SkippedNote,
		"Notes\n1. Domestic felines descend from African wildcats.\n2. See the appendix.", "References\nObi, A. (2019). Feline behaviour. Sunbird.",
		"[Footnote 1: Domestic felines [sic] descend\nfrom African wildcats.]")
	checkWrappers(t, s, "vi", schema.SkippedNote, "Chú thích:\n(1) Chợ: nơi trao đổi hàng hoá.\n- Học: tiếp thu kiến thức.")
	checkWrappers(t, s, "ar", schema.SkippedNote, "الهوامش\n(١) ينتمي القط إلى فصيلة السنوريات.")

	checkWrappers(t, s, "en", schema.SkippedIndex, "Index\nA\nanimals, 3, 7\nB\nbarns, 12", "Barn ........ 3\nPond ........ 7\nField ........ 12\n§", "Page 12", "cats, 3, 9\ndogs, 4-6\nhens, 8")
	checkWrappers(t, s, "vi", schema.SkippedIndex, "MỤC LỤC\nĐi học 3\nĐi chợ 7\n\n§", "Trang 5")
	checkWrappers(t, s, "ar", schema.SkippedIndex, "المحتويات\nالقط ... ٣\nالولد ... ٧\n§")
}

func TestPublishingSyntaxIsSkipped(t *testing.T) {
	s := open(t, scorer.Options{})
	checkWrappers(t, s, "en", schema.SkippedBoilerplate,
		"*** START OF THE PROJECT GUTENBERG EBOOK THE RED HEN ***\n\n§\n\n*** END OF THE PROJECT GUTENBERG EBOOK THE RED HEN ***\n\nRedistribution is governed by the accompanying agreement.",
		"The Project Gutenberg EBook of Hens\nYou may give it away.\n\n***START OF THIS PROJECT GUTENBERG EBOOK\nHENS***\n\nProduced by Ann Lee and the Online\nDistributed Proofreading Team\n\n§\n\nEnd of Project Gutenberg's Hens, by Ada Obi\n\nUpdated editions will replace it.",
	)
	checkWrappers(t, s, "en", schema.SkippedSyntax, "[Illustration]", "[Illustration: THE HEN AND\nHER CHICKS.]\n§", "[Pg 12]", `[gallery ids="1,2"]`, "[contact_form]", "{{< figure src=\"a.png\" >}}", "[embed]https://example.org/v[/embed]", "!!! warning\n§")
	checkWrappers(t, s, "vi", schema.SkippedSyntax, "[Hình 1]", "[Ảnh minh họa]")
	checkWrappers(t, s, "ar", schema.SkippedSyntax, "[صورة: قطة نائمة]")
}

func TestProseThatLooksLikeBoilerplateStays(t *testing.T) {
	s := open(t, scorer.Options{})
	for language, lookalikes := range map[string][]string{
		"en": {
			"Mia: Look!\nBen: I see it.", "Author: I wrote it for my son.\nHost: How nice.", "Editor: Good morning.\nBen: Good morning.", "Translation: he was hungry.", "Text: Come home now.",
			"Words: cat, hat, bat", "Picture this: a dog in a hat.", "Note: the pot is hot.", "The sign said, “All rights reserved.”", "All rights reserved, said the sign.",
			"“All rights reserved.”", "Mia asked what all rights reserved means.", "Copyright is a law that protects authors.", "The © sign shows who owns a story.",
			"The book was first published in 1902.", "First published in 1902, the book sold well.", "Printed in red, the sign was big.", "This book is about a cat.",
			"You may not copy your friend's homework.", "Write to Sam.Hill@example.org for a form.", "Go to www.example.org.", "We found it on example.org and laughed.",
			"By the Sea", "By Monday the snow was gone.", "Written in the sand was a name.", "Told by his mother to sleep, Tom slept.", "(He was not really asleep.)", "(Exit the fox)",
			"[laughs]", "[They all sing.]", "The End", "- The End -", "Good Night Moon", "Love, Mia", "Chapter 2", "Call 911 for help.", "Page after page was blank.",
			"One and one is 2\nTwo and two is 4\nThree and three is 6", "Notes\nThe notes of the song were high.", "1. Wash the cups.\n2. Dry them.", "Tap it (1) and wait.\n(1) Tap.\nThen rest.",
			"Moo! Baa! Oink!\nCock-a-doodle-doo!\nBAAAAAAAA!\nZoinnggggg!", "Fee, fi, fo, fum!\nEeny, meeny, miny, moe.", "Pam sat.\nTat, tat, tat.\nNan, Dan, Tam.\nZig, zag, zog.",
			"Chidi, Ngozi, Emeka, Adaeze, Obinna and Chinedu came.", "“Bonjour, mon ami!” said Pierre.", "We ate phở, bánh mì and sushi.", "Hola, Abuela!", "Tyrannosaurus rex",
		},
		"vi": {
			"Mẹ: Con ăn đi!\nBé: Vâng ạ.", "Tác giả: Tôi viết truyện này cho con.", "Theo mẹ ra đồng.", "Theo chân Bác", "Theo Lan, con mèo rất ngoan.", "(Bé cười.)", "(Cả lớp vỗ tay)",
			"Cô giáo giải thích bản quyền là gì.", "Không được sao chép bài của bạn.", "Nhà xuất bản Kim Đồng ra đời từ rất lâu.", "Nguồn nước rất trong.", "Ảnh của bà rất đẹp.",
			"Trang đi học.", "Bà kể", "Báo", "— Hết —", "Cuốn sách này được nhà xuất bản Trẻ tái bản nhiều lần.", "Mẹ đọc báo", "Lê và táo", "Meo meo!\nGâu gâu!\nÒ ó o!\nHa ha ha!", "Em thích chơi game online.", "Tom và Jerry.", "OK!", "Pi-nô-ki-ô!", "- Nam!\n- Dạ.",
		},
		"ar": {
			"الأم: صباح الخير.\nالكاتب: صباح النور.", "المؤلف: أنا سعيد بكم.", "رسم أحمد شجرة.", "رسم أحمد شجرة", "كتب الولد بقلم أحمر.", "رسوم الأطفال جميلة.", "إعداد وجبة الإفطار",
			"قالت المعلمة: جميع الحقوق محفوظة.", "حقوق الطفل مهمة.", "حقوق الطفل محفوظة.", "— من أنت؟\n— صديقك الأرنب", "حقوق النشر تحمي المؤلف.", "لا يجوز الكذب.", "هذا الكتاب جميل.", "الطبعة الأولى نفدت في يوم واحد.",
			"(يخرج الجميع)", "(النهاية)", "(قلم، باب، شمس)", "فتحت سلمى موقع example.org وقرأت قصة.", "لعبت مي.\nنامت مي.", "مياو مياو!\nكوكو كوكو!", "شاهدنا ڤيديو عن پاريس.", "من جد وجد", "قرأت كتاب Harry Potter أمس.",
		},
	} {
		for _, lookalike := range lookalikes {
			for _, sent := range []string{stories[language] + "\n" + lookalike, lookalike + "\n" + stories[language]} {
				if got := scoreWithText(t, s, schema.Document{Text: sent}); len(got.Skipped) > 0 || got.Language != language {
					t.Errorf("%q is %s and skips %+v", lookalike, got.Language, got.Skipped)
					break
				}
			}
			const credits = "Illustrations: Tom Reed\n© 2020 Sunbird Books"
			got := scoreWithText(t, s, schema.Document{Text: stories[language] + "\n" + lookalike + "\n" + credits})
			if len(got.Skipped) == 0 || !strings.HasPrefix(credits, got.Skipped[0].Text) {
				t.Errorf("before credits, %q skips %+v", lookalike, got.Skipped)
			}
		}
	}
}

func TestPassagesThatLookLikeBoilerplateStay(t *testing.T) {
	s := open(t, scorer.Options{})
	for _, sent := range []string{
		// A legal phrase in an everyday sentence.
		"Mum is baking a pie.\nWe use cookies to make the crust.\nThen we add the apples.",
		"Tom and Tim are twins.\nAny resemblance to their father ended at the nose.\nDo not copy or cheat on the test.",
		"No part of this plan worked.\nPermission is granted, and the children run out to play.\nYou are free to share your toys.",
		"لكل طفل حق في اللعب.\nجميع الحقوق تقابلها واجبات.\nيحظر إعادة الطفل إلى العمل في المصانع.",
		"Trẻ em có quyền được học.\nTất cả các quyền ấy đều được pháp luật bảo vệ.\nGhi rõ nguồn là việc cần làm.",
		// A heading, a mark or numbers, and no notes or index.
		"We put the eggs in a box.\nNotes\nDay 1: The eggs are warm.\nDay 21: The chicks came out!",
		"They stand in the music room.\nNotes\nMia: Can you play this one?\nTom: I will try.",
		"We all need water.\nSources\n1. Rain falls from the clouds.\n2. Snow melts in spring.",
		"نحتاج إلى الماء.\nالمصادر\n1. يسقط المطر من السحاب.\n2. يذوب الثلج في الربيع.",
		"Follow step (1) and then step (2).\n(1) Fold the paper in half.\n(2) Open it up.",
		"انظر إلى الصورة (1) ثم إلى الصورة (2).\n(1) يغسل سامي يديه.\n(2) يأكل سامي طعامه.",
		"Đọc ① và ② rồi trả lời.\n① Mùa xuân đến.\n② Chim én bay về.",
		"Mix the eggs with ½ cup of milk.\n½ cup is enough for two.",
		"I count 1, 2, 3\nYou count 10, 8, 6\nWe count 7, 8\nThey count 9, 10",
		"قفز الأرنب ١، ٢، ٣\nقفز الضفدع ٤، ٥، ٦\nقفزت القطة ٨، ٩، ١٠",
		// A story's line in the shape of a credit.
		"مسرحية الغابة\nالكاتب: سأكتب قصة جديدة\nالرسام: وسأرسم صورها بالألوان\nالكاتب: نبدأ غدا في الصباح\nالرسام: اتفقنا يا صديقي",
		"Author: Time to write a new story\nArtist: Let the paint dry first\nAuthor: Start with the big red hen",
		"The snow fell all week.\nBy Willow Creek\nthe road was gone.\nBy Monday Morning\nThe sun came out.",
		"رسوم ليلى جميلة\nليلى تحب الألوان\nرسمت ليلى بيتا وشجرة\nرسوم سامي على الجدار",
		"The Three Goats\n(Enter Troll)\nTroll: Who is on my bridge?\nGoat: It is only me.\n(Little Goat Runs Away)",
		"دخل الأب إلى البيت.\nنظر إلى ابنه وابتسم.\n— تصبح على خير",
		"دخل الأب إلى البيت.\nنظر إلى ابنه وابتسم.\n— صباح الخير",
		"It was the best picture in the house, and we all knew that it had been\nPainted by Uncle Joe.",
		"The door stood open.\nDrawn by Hunger, Fox Came.",
		"Ben Goes Out\nBen Sees A Cow\nStory: Ben Runs Home\nPictures By The Lake\nDrawn By Oxen\nBen is glad.",
		"My Day\nColor: Green\nI like green pears.\nMusic: Soft And Slow\nWe dance all day.",
		"Mèo con đi chơi\nMèo con gặp thỏ\nTheo Thỏ vào rừng",
		"Lan thích vẽ tranh.\nHọa sĩ: Cháu vẽ giỏi lắm\nLan: Cháu cảm ơn chú",
		"عادت ليلى إلى البيت.\nوفي المساء جلست مع أمها.\nمن كتاب الطبخ تعلمت ليلى وصفة جديدة",
		// A refrain, words in brackets, and a lesson about rights.
		"Mia woke up early.\nContents\nHop, hop, hop\nThe frog is in the box\nHop, hop, hop",
		"Tom woke up. [Music] filled the house. He wrote [he was = happy] in his book.",
		"Cháu rất nhớ bà.\nNhà xuất bản Trẻ ra đời năm 1981.\nBản quyền thuộc về người làm ra cuốn truyện.\nCháu chúc bà mạnh khỏe.",
	} {
		if got := scoreWithText(t, s, schema.Document{Text: sent}); len(got.Skipped) > 0 {
			t.Errorf("%q skips %+v", sent, got.Skipped)
		}
	}
}

func TestEverydayPhrasesAreSkippedWithMoreEvidence(t *testing.T) {
	s := open(t, scorer.Options{})
	checkWrappers(t, s, "en", schema.SkippedImprint, "We use cookies to improve your experience.", "Do not copy or distribute.", "Do not distribute.",
		"Permission is granted for classroom use.", "Released under CC BY 4.0", "The moral right of the author has been asserted.", "No part of this book may be copied.")
	checkWrappers(t, s, "vi", schema.SkippedImprint, "Tất cả các quyền được bảo lưu.", "Ghi rõ nguồn khi phát hành lại thông tin.")
	checkWrappers(t, s, "ar", schema.SkippedImprint, "جميع الحقوق محفوظة.", "كافة الحقوق لدار الفراشة", "يحظر إعادة نشر القصة.")
	checkWrappers(t, s, "vi", schema.SkippedImprint, "Bản quyền thuộc về tác giả.", "Bản quyền thuộc về nhóm làm ra cuốn truyện.")
	checkWrappers(t, s, "vi", schema.SkippedCredits, "Theo Dân trí", "Theo Kể chuyện về Bác Hồ", "Tác giả: Nhiều người viết")
	checkWrappers(t, s, "en", schema.SkippedCredits, "Written By Aesop", "Drawn by Ada, Tom and Lina.", "Drawn by Ada Obi, Tom Reed.", "Music: Ada")
	checkWrappers(t, s, "en", schema.SkippedSyntax, `[gallery ids = "1,2"]`, "[gallery id=1]", "[color=red]", "[Music]")
	checkWrappers(t, s, "ar", schema.SkippedCredits, "من كتاب كليلة ودمنة لابن المقفع")
	checkWrappers(t, s, "en", schema.SkippedNote, "Sources\n1. Obi, A. (2019). Cats.\n2. A talk with a vet.", "Sources\n1. National Geographic Kids", "Notes\nhen: a female chicken")
	checkWrappers(t, s, "ar", schema.SkippedNote, "المصادر\n1. ابن منظور، لسان العرب، دار صادر.")
	checkWrappers(t, s, "ar", schema.SkippedCredits, "رسوم نادر يوسف\n§", "— محمد علي حسن", "— توفيق الحكيم", "المؤلف: سعاد الحلبي\nالرسام: نادر يوسف",
		"تأليف: سعاد الحلبي\nرسوم: نادر يوسف\nتأليف: ليلى حسن\nرسوم: خالد عمر")
}

func TestEachHalfOfARepetitiveBilingualBookIsLevelled(t *testing.T) {
	s := open(t, scorer.Options{})
	animals := strings.Fields("cat dog cow hen fish duck horse bird")
	for _, c := range []struct{ language, english, other, animals string }{
		{"vi", "This is a ", "Đây là con ", "mèo chó bò gà cá vịt ngựa chim"},
		{"ar", "I see a ", "أنا أرى ", "قطة كلبا بقرة دجاجة سمكة بطة حصانا عصفورا"},
	} {
		halves, book := map[string][]string{}, ""
		for i, animal := range strings.Fields(c.animals) {
			english, other := c.english+animals[i]+".", c.other+animal+"."
			halves["en"], halves[c.language], book = append(halves["en"], english), append(halves[c.language], other), book+english+"\n"+other+"\n"
		}
		for language, want := range halves {
			if got := levelled(scoreWithText(t, s, schema.Document{Text: book, Language: language})); !slices.Equal(got, want) {
				t.Errorf("as %s, levelled %q", language, got)
			}
		}
	}
}

// markedCase is a text with ⟦ and ⟧ around each part that is skipped.
type markedCase struct {
	format    schema.Format
	marked    string
	sentences []string
}

func checkMarked(t *testing.T, s *scorer.Scorer, cases ...markedCase) {
	t.Helper()
	for _, c := range cases {
		sent := strings.NewReplacer("⟦", "", "⟧", "").Replace(c.marked)
		got := scoreWithText(t, s, schema.Document{Text: sent, Format: c.format})
		marked, at := "", 0
		for _, skip := range got.Skipped {
			marked, at = marked+slice(sent, at, skip.Start)+"⟦"+slice(sent, skip.Start, skip.End)+"⟧", skip.End
		}
		if marked += string([]rune(sent)[at:]); marked != c.marked || c.sentences != nil && !slices.Equal(levelled(got), c.sentences) {
			t.Errorf("got  %q\nwant %q\nlevelled %q", marked, c.marked, levelled(got))
		}
	}
}

func TestAPagesFurnitureIsSkipped(t *testing.T) {
	html := func(marked string, sentences ...string) markedCase {
		return markedCase{schema.FormatHTML, marked, sentences}
	}
	checkMarked(t, open(t, scorer.Options{}),
		html("<main><article><p>Bé đi học. Mẹ đi chợ.</p></article></main><footer><p>⟦Giấy chứng nhận đăng ký doanh nghiệp do cơ quan có thẩm quyền cấp.⟧</p></footer>", "Bé đi học.", "Mẹ đi chợ."),
		html("<header><h1>⟦Daily Tales⟧</h1></header><article><header><h1>The Hen</h1></header><p>She hid.</p><aside>⟦Subscribe today.⟧</aside></article>", "The Hen", "She hid."),
		html("<header><h1>The Hen</h1></header><p>She hid.</p><aside epub:type='sidebar'>Hens lay eggs.</aside>", "The Hen", "She hid.", "Hens lay eggs."),
		html("<div>⟦Welcome back.⟧</div><div role='main'>The hen hid.</div><p>⟦Try our app.⟧", "The hen hid."),
		html("<div class='page has-sidebar'><p>The hen hid.</p><div class='left-sidebar'>⟦Popular now</div><div id='comments'><article>Great story!⟧</article></div></div>"),
		html("<div class='content-sidebar'><h1>The Hen</h1><section id='share-the-cookie'><p>She hid.</p></section></div>"),
		html("<ul><li><a href='/'>⟦Home</a><li><a href='/a'>About</a><li><a href='/b'>Shop⟧</a></ul><p>The <a href=a>big</a> <a href=b>red</a> <a href=c>hen</a> hid.</p>"),
		html("<header><p>⟦The county's own portal.⟧</p></header><p>She hid.<a class=footnote-ref href=#n>1</a> She slept.</p><div class=footer-links>⟦Terms apply.⟧</div>", "She hid.", "She slept."),
		html("<nav><a href=/>Home</a></nav><header><h1>The Fox</h1><p>Once upon a time a fox lived in a wood.</p></header><section><p>He found a hat.</p></section>"),
		html("<header><h1>⟦Daily Tales</h1><p>Stories for every child.⟧</p></header><p>The hen hid.</p><footer>⟦Terms apply.⟧</footer>"),
		html("<p>You stand at the gate.</p><p><a href=a>Open it and walk in</a></p><p><a href=b>Run back home</a></p><p><a href=c>Call for your dog</a></p>"),
		html("<p>The hen hid.</p><p><a href=a>⟦Home</a></p><p><a href=b>About us</a></p><p><a href=c>Shop⟧</a></p>"),
		html("<aside>Left open.<p>The hen hid."),
		html("<body><h1>The Fox</h1><footer>⟦Sunbird Books⟧<div><p>A fox lived in a wood.</p><p>He found a hat.</p></div></body>"),
		html("<body><h1>The Fox</h1><aside><p>A fox lived in a wood.</p><p>He found a hat.</p></body>"),
		html("<p>The hen hid.</p><footer><p>⟦Terms apply.⟧"),
		html(`<p>نام القط. طار العصفور.</p><aside epub:type="footnote"><p>⟦ينتمي القط إلى فصيلة السنوريات من رتبة اللواحم.⟧</p></aside>`, "نام القط.", "طار العصفور."),
		html(`<p>The hen<span class="footnote">⟦A domesticated fowl.⟧</span> hid.</p><ol role="doc-endnotes"><li>⟦See above.⟧</ol>`, "The hen hid."),
		html(`<section epub:type="frontmatter imprint">⟦Made by volunteers.⟧</section><p>The hen hid.</p><section epub:type="colophon">⟦Set in a fine type.⟧</section>`),
		html("<p>The <del>⟦old⟧</del><ins>young</ins> fox ran.</p><address>⟦Sunbird House⟧</address>", "The young fox ran."),
		html(`<p>Frogs eat flies.<sup class="noprint Inline-Template">[<i><a href="/w">citation needed</a></i>]</sup> They swim well.</p>`, "Frogs eat flies.", "They swim well."),
		html("<p>We went to the lake.</p>\n⟦[gallery columns=\"4\" link=\"file\" ids=\"101,102\"]⟧\n<p>It was ⟦[b]⟧very⟦[/b]⟧ cold.</p>", "We went to the lake.", "It was very cold."),
		markedCase{schema.FormatMarkdown, "⟦!!! note⟧\n    Let the pot cool first.\n\nThen pour the tea.", []string{"Let the pot cool first.", "Then pour the tea."}},
		markedCase{schema.FormatMarkdown, "The ~~⟦old⟧~~ hen hid.[^1]\n\n[^1]: ⟦A domesticated fowl.⟧\n\nShe slept.", []string{"The hen hid.", "She slept."}},
		markedCase{schema.FormatMarkdown, "# قطتي\n\nنام القط.\n\n* ⟦Pictures: Marta Quillfeather, Jonas Brightwater⟧\n", []string{"قطتي", "نام القط."}},
	)
}

func TestFootnotesAndContentsNeedTheirReferences(t *testing.T) {
	checkMarked(t, open(t, scorer.Options{}),
		markedCase{marked: "The hen hid.[1]\n⟦[1] A domesticated fowl.⟧\nShe slept."},
		markedCase{marked: "The hen* hid.\n⟦* A domesticated fowl.⟧"},
		markedCase{marked: "نام القط (١).\n\n⟦(١) حيوان من فصيلة السنوريات.⟧"},
		markedCase{marked: "Bé đi chợ¹.\n⟦¹ Nơi trao đổi hàng hoá.⟧"},
		markedCase{marked: "[1] The hen hid.\n[2] She slept."},
		markedCase{marked: "⟦Contents\nThe Hen\nThe Fox⟧\n\nThe Hen\nShe hid.\nThe Fox\nHe ran."},
		markedCase{marked: "The hen went to the far end of the garden and read\nhttps://example.org/hens\nbefore she went to sleep."},
	)
}

func TestSentencesInAnotherLanguageAreSkipped(t *testing.T) {
	checkMarked(t, open(t, scorer.Options{}),
		markedCase{marked: "Con mèo đang ngủ trên ghế.\n⟦The cat is asleep.⟧\nCon chó chạy ra ngoài sân.\n⟦The dog runs out.⟧\nBé ngồi chơi với bà.\n⟦The child plays.⟧"},
		markedCase{marked: "⟦Cat.⟧\nMèo.\n⟦Dog.⟧\nChó.\n⟦Fish.⟧\nCá.\n⟦Bird.⟧\nChim."},
		markedCase{marked: "⟦I run.⟧ Em chạy. ⟦Look at me!⟧ Nhìn em này! ⟦Good night, Mom.⟧ Mẹ ngủ ngon."},
		markedCase{marked: "⟦The little cat is asleep on the chair.⟧\nنام القط.\n⟦The boy eats.⟧\nأكل الولد.\n⟦OK!⟧"},
		markedCase{marked: "ذهب الولد إلى المدرسة في الصباح. ⟦بچه\u200cها فردا صبح به مدرسه می\u200cروند.⟧ ثم عاد إلى البيت مع أخته."},
		markedCase{marked: "The cat is asleep.\n⟦El gato está dormido.⟧\nThe dog runs out.\n⟦El perro sale corriendo.⟧\nThe child plays.\n⟦El niño juega.⟧"},
		markedCase{marked: "The cat sat on the mat. ⟦猫坐在垫子上。⟧ The dog ran to the barn."},
	)
}

func TestNothingIsSkippedOnRequestOrFromSentences(t *testing.T) {
	s, lines := open(t, scorer.Options{}), []string{"The cat sat.", "The dog ran away.", "Con mèo đang ngủ.", "All rights reserved."}
	for _, doc := range []schema.Document{{Text: strings.Join(lines, "\n"), Skip: schema.SkipNone, Language: "en"}, {Sentences: lines, Language: "en"}} {
		if got := scoreWithText(t, s, doc); got.Skipped != nil || !slices.Equal(levelled(got), lines) {
			t.Errorf("levelled %q and skipped %+v", levelled(got), got.Skipped)
		}
	}
}

func TestDeletedWordsAreNotLevelledEvenIfThereIsNothingElse(t *testing.T) {
	s, deleted := open(t, scorer.Options{}), "<w:del>"+schematest.Paragraph("", "The old hen sat in her pen all day.")+"</w:del>"
	for _, skip := range []schema.Skip{"", schema.SkipNone} {
		doc := schema.Document{ID: "draft", Language: "en", Format: schema.FormatDOCX, File: schematest.DOCX(deleted).Zip(t), Skip: skip}
		_, err := s.Score(t.Context(), &doc)
		if refused, ok := errors.AsType[*schema.Error](err); !ok || refused.Code != schema.EmptyText {
			t.Errorf("skip %q: got %v", skip, err)
		}
		doc.File = schematest.DOCX(deleted + schematest.Paragraph("", "All rights reserved.")).Zip(t)
		if got := levelled(scoreWithText(t, s, doc)); !slices.Equal(got, []string{"All rights reserved."}) {
			t.Errorf("skip %q: levelled %q", skip, got)
		}
	}
}

func TestSkippedOffsetsAreInTheUnitAskedFor(t *testing.T) {
	s := open(t, scorer.Options{})
	for unit, want := range map[schema.Offsets]int{schema.OffsetsCodepoint: 13, schema.OffsetsUTF16: 14, schema.OffsetsUTF8: 20} {
		got := score(t, s, schema.Document{Text: "Bé đi học. 😀\nexample.org", Offsets: unit})
		if !slices.Equal(got.Skipped, []schema.Skipped{{Start: want, End: want + len("example.org"), Reason: schema.SkippedAddress}}) {
			t.Errorf("%s: skipped %+v, want it from %d", unit, got.Skipped, want)
		}
	}
}

func TestADoubtfulLevelComesWithAWarning(t *testing.T) {
	s := open(t, scorer.Options{})
	const long = "The little hen found a seed in the garden. She asked the duck to help her plant it. The duck said no and swam away.\n"
	for sent, want := range map[string][]schema.WarningCode{
		long:                   nil,
		"The cat sat.":         {schema.WarningShortText},
		"All rights reserved.": {schema.WarningNoProse, schema.WarningShortText},
		"The little boat went down the stream\nAnd all the fish came up to look\nThe heron stood as in a dream\nBeside the bend of that old brook": {schema.WarningVerse},
		long + "La petite poule a trouvé une graine dans le jardin.":                                                                               {schema.WarningOtherLanguage},
		long + strings.Repeat("Illustrations: Ada Obi and Tom Reed\n", 4):                                                                          {schema.WarningMuchSkipped},
	} {
		var got []schema.WarningCode
		for _, warning := range score(t, s, schema.Document{Text: sent}).Warnings {
			got = append(got, warning.Code)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q warns of %q, want %q", sent, got, want)
		}
	}
}
