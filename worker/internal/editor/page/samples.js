// A story in each language, that starts easy and gets harder.

export const samples = {
  ar: `الثعلب والقمر

نام الأرنب. طلع القمر. خرج الثعلب الصغير من بيته، ومشى إلى النهر.

أبصر القمر في الماء، فظنّ أنه قطعة جبن كبيرة. مدّ يده، فاهتزّ الماء واختفى القمر.

قالت البومة: هذا ضوء يا صديقي. إن انعكاس الأشعة على الأسطح المصقولة ظاهرة فيزيائية استرعت انتباه الفلاسفة منذ أقدم العصور.

ضحك الثعلب، وعاد إلى أمه.`,
  vi: `Cáo con và mặt trăng

Thỏ đã ngủ. Trăng lên cao. Cáo con ra khỏi nhà và đi tới bờ sông.

Thấy trăng dưới nước, cáo tưởng đó là một chiếc bánh thật to. Cáo vừa đưa tay ra thì mặt nước rung rinh và trăng biến mất.

Bác cú nói: đó là ánh sáng đấy. Hiện tượng phản xạ quang học trên bề mặt chất lỏng từ lâu đã là đối tượng nghiên cứu của các triết gia cổ đại.

Cáo cười rồi chạy về với mẹ.`,
  en: `The Fox and the Moon

The rabbit slept. The moon came up. A little fox left his den and walked to the river.

He saw the moon in the water and took it for a great round cheese. When he reached for it, the water shivered and the moon was gone.

“It is only light,” said the owl. The luminous image, which is reflected by the tranquil surface, has bewildered numerous creatures since antiquity.

The fox laughed and ran home.`,
};
