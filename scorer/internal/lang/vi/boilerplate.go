package vi

import b "github.com/readlevel/readlevel/scorer/internal/text/boilerplate"

// A word whose tone has two placements is listed with both.
func boilerplate() b.Vocabulary {
	return b.Vocabulary{Phrases: map[b.Kind]string{
		b.Role: `tác giả, người viết, viết bởi, sáng tác, minh họa, minh hoạ, họa sĩ, hoạ sĩ, họa sỹ, hoạ sỹ, người vẽ, vẽ tranh, vẽ bìa,
			tranh vẽ, tranh minh họa, tranh minh hoạ, ảnh minh họa, ảnh minh hoạ, dịch giả, người dịch, biên dịch, bản dịch, dịch thuật, chuyển ngữ, phỏng dịch, biên tập, biên tập viên, biên soạn,
			chủ biên, tổng biên tập, hiệu đính, sửa bản in, trình bày, thiết kế, chế bản, dàn trang, chịu trách nhiệm, người kể,
			lời kể, kể lại, giọng đọc, người đọc, sưu tầm, tuyển chọn, phóng tác, chuyển thể, kịch bản, nguyên tác, ảnh, nhiếp ảnh,
			nguồn, xuất xứ, thực hiện, người đăng, đăng bởi, giấy phép, tài trợ`,
		b.Work:   `truyện, kể chuyện, cốt truyện, câu chuyện, lời, thơ, nhạc, tranh, vẽ, hình, hình ảnh, bìa, bài, bài viết, văn bản, nội dung, dịch, viết, ý tưởng, màu, mĩ thuật, mỹ thuật`,
		b.Detail: `ngôn ngữ, cấp độ, trình độ, độ tuổi, thể loại, chuyên mục, từ khóa, từ khoá, tủ sách, số trang, khổ sách, giá bìa, ngày đăng, cập nhật, lượt xem`,
		b.Joiner: `và, của, từ, tại, sang, tiếng việt, tiếng anh, tiếng pháp, gốc, số, năm, tập`,
		b.Byline: `bởi, viết bởi, đăng bởi, tác giả, dịch giả, người dịch, minh họa của, minh hoạ của, tranh của, lời của, thơ của, truyện của`,
		// The commonest family names.
		b.NameStart: `nguyễn, trần, lê, phạm, hoàng, huỳnh, phan, vũ, võ, đặng, bùi, đỗ, ngô, dương, đinh, đoàn, trịnh, tô`,
		b.Source:    `theo, phỏng theo, dựa theo, kể theo, trích, trích từ, trích trong, dẫn theo, in trong, dịch từ`,
		b.Citation: `báo, tạp chí, nxb, nhà xuất bản, sgk, sách giáo khoa, truyện cổ, truyện cổ tích, truyện dân gian, truyện ngụ ngôn,
			ngụ ngôn, ca dao, đồng dao, tục ngữ, dân ca, sưu tầm, st, khuyết danh, dịch, kể, biên soạn, tổng hợp, tuyển chọn,
			phỏng dịch, lược dịch, minh họa, minh hoạ, internet, tr`,
		b.Notice: `bản quyền thuộc, bản quyền tiếng việt, bản quyền tác phẩm, bản quyền bản dịch, bản quyền nội dung, giữ bản quyền,
			đã đăng ký bản quyền, đã đăng kí bản quyền, bảo lưu mọi quyền, bảo lưu toàn bộ, bảo lưu tất cả, mọi quyền được bảo lưu,
			tất cả các quyền, tất cả quyền, toàn bộ bản quyền, mọi bản quyền, mọi quyền thuộc, mọi hình thức sao chép,
			mọi hành vi sao chép, mọi sao chép, cấm sao chép dưới, nghiêm cấm sao chép, nghiêm cấm mọi hình thức sao,
			nghiêm cấm mọi hành vi sao, không phần nào trong, không một phần nào của, không phần nào của, ghi rõ nguồn,
			vui lòng ghi rõ nguồn, xuất bản theo hợp đồng, in xong và nộp, nộp lưu chiểu, được cấp phép theo, phát hành theo giấy phép,
			tất cả các quyền được bảo vệ, mọi quyền thuộc về tác giả`,
		b.Imprint: `bản quyền, nhà xuất bản, nxb, mã số isbn, mã isbn, mã số sách, giấy phép xuất bản, giấy phép số, quyết định xuất bản,
			số đăng ký, số đăng kí, số xác nhận, xác nhận đăng ký, xác nhận đăng kí, tái bản lần, xuất bản lần, in lần thứ, in tại,
			chịu trách nhiệm xuất bản, chịu trách nhiệm nội dung, liên kết xuất bản, phát hành bởi, xuất bản bởi, cơ quan chủ quản,
			giấy chứng nhận đăng ký, mã số thuế`,
		b.Restriction: `bản quyền, quyền tác giả, bằng văn bản, sự cho phép, sự đồng ý, sự chấp thuận, nghiêm cấm, không được, bảo hộ,
			bảo lưu, cấp phép, phi thương mại, cấm, được phép, xin phép, giấy phép`,
		b.Legal: `sao chép, sao chụp, in ấn, tái bản, phát tán, phân phối, phát hành lại, đăng lại, dưới mọi hình thức,
			bất kỳ hình thức, bất kì hình thức, bất cứ hình thức, nhà xuất bản, vi phạm, sở hữu trí tuệ, hư cấu, xuất bản`,
		b.Self: `cuốn sách này, quyển sách này, sách này, ấn phẩm này, xuất bản phẩm này, tác phẩm này, tài liệu này, truyện này,
			bài viết này, nội dung này, website này, trang web này`,
		b.Contact:    `địa chỉ, đc, trụ sở, chi nhánh, điện thoại, số điện thoại, đt, sđt, đường dây nóng, liên hệ, thư điện tử, trang web, hộp thư`,
		b.Invitation: `xem, thêm, đọc, truy cập, ghé thăm, tải, tải về, chi tiết, thông tin, mời, vui lòng, xin, hoặc, để, biết, theo dõi, truyện, sách, mọi`,
		b.Narrative:  `tôi, tớ, mình, em, bé, mẹ, bố, bà, nó, nói, hỏi, bảo, đáp, nghĩa là, cô giáo nói, cô giáo, thầy giáo`,
		b.Grammar:    `là, không, đã, đang, sẽ, rất, có, đi, này, ơi, nhé, ạ, vâng, dạ, thì, mà, nhưng, rồi, cũng, chào, cảm ơn, chúng ta, các bạn`,
		b.Person:     `tác giả, họa sĩ, hoạ sĩ, họa sỹ, hoạ sỹ, dịch giả, biên tập viên, người kể`,
		b.Everyday: `tất cả các quyền, tất cả quyền, mọi quyền thuộc, không phần nào trong, không một phần nào của, không phần nào của,
			ghi rõ nguồn`,
		b.Numbered:     `bước, câu, hình, tranh, ảnh, đoạn, dòng, bài, mục, phần, ý, ô`,
		b.NotesHeading: `chú thích, chú giải, cước chú, tài liệu tham khảo, nguồn tham khảo, tham khảo`,
		b.IndexHeading: `mục lục, chỉ mục, bảng tra cứu`,
		b.Page:         `trang`,
		b.Placeholder:  `hình, ảnh, hình ảnh, tranh, minh họa, minh hoạ, hình minh họa, hình minh hoạ, ảnh minh họa, ảnh minh hoạ, tranh minh họa, tranh minh hoạ, chú thích, sửa, cần dẫn nguồn`,
	}}
}
