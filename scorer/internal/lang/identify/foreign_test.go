package identify_test

import (
	"strings"
	"testing"
)

// foreignParagraphs are model-written, one to a line, with | for a zero-width non-joiner.
// The identifier was not fitted on them.
var foreignParagraphs = map[string]string{
	"Persian": `گربه کوچک روی دیوار نشسته بود. پرنده|ای از بالای سرش گذشت.
مادربزرگ هر شب برای ما قصه می|گوید. ما کنار بخاری می|نشینیم و گوش می|دهیم.
باران تندی بارید و کوچه پر از آب شد. سارا چکمه|هایش را پوشید.
علی توپ دارد. توپ علی قرمز است.
بابا آب داد. بابا نان داد.
دولت اعلام کرد که قیمت برق از ماه آینده افزایش می|یابد. کارشناسان نسبت به تورم هشدار دادند.
تحقیقات علمی نشان می|دهد که ورزش منظم تأثیر مثبتی بر سلامت قلب دارد.
قانون اساسی حقوق ملت را تضمین می|کند و استقلال قضات را محترم می|شمارد.
روباه گرسنه به باغ رفت. انگورها بالا بودند و دستش نرسید.
زنبور عسل از گل|ها شهد جمع می|کند. کندو خانه اوست.
ديروز با پدرم به بازار رفتيم. يك كيلو سيب و دو نان خريديم.
معلم وارد كلاس شد و درس تاريخ را شروع كرد. همه ساكت بودند.
حضرت محمد در مکه متولد شد و بعد به مدینه هجرت کرد.
زمستان آمد. برف همه جا را سفید کرد.
کتابخانه شهر ما بزرگ است. من هر هفته دو کتاب امانت می|گیرم.`,
	"Urdu": `ایک جنگل میں ایک شیر رہتا تھا۔ سب جانور اس سے ڈرتے تھے۔
امی نے کھانا پکایا۔ ہم سب نے مل کر کھایا۔
آج موسم بہت اچھا ہے۔ بچے باغ میں کھیل رہے ہیں۔
یہ میری بلی ہے۔ اس کا رنگ کالا ہے۔
حکومت نے تعلیمی اداروں کے لیے نئے قوانین کا اعلان کیا ہے۔
پیاسا کوا پانی کی تلاش میں اڑا۔ اسے ایک گھڑا نظر آیا۔
علم انسان کو عزت دیتا ہے اور جہالت سے نکالتا ہے۔
احمد صبح جلدی اٹھتا ہے۔ وہ نماز پڑھ کر اسکول جاتا ہے۔
دریا کے کنارے ایک چھوٹا سا گاؤں تھا۔ وہاں کسان رہتے تھے۔
سائنس دانوں کے مطابق زمین کا درجہ حرارت مسلسل بڑھ رہا ہے۔
دادی نے کہانی سنائی۔ منا سو گیا۔
عید کا چاند نظر آ گیا۔ لڑکیوں نے مہندی لگائی۔
ریل گاڑی وقت پر پہنچی۔ مسافر اپنا سامان لے کر اترے۔
آم میٹھا پھل ہے۔ مجھے آم پسند ہے۔
عدالت نے مقدمے کی سماعت اگلے ہفتے تک ملتوی کر دی۔`,
	"French": `Le lapin saute dans le jardin. Il mange une carotte.
Maman prépare un gâteau au chocolat. Nous attendons dans la cuisine.
Il pleut depuis ce matin. Paul regarde par la fenêtre.
Léa a un vélo. Son vélo est rouge.
Le gouvernement annonce une réforme importante du système de transport public.
La photosynthèse change l'énergie solaire en énergie chimique.
Un loup avait faim. Il frappa à la porte de la petite maison.
« Où est mon chapeau ? » demande Tom. « Sur ta tête ! » répond sa sœur.
Nous partons en vacances demain. Papa charge la voiture.
La Constitution garantit la liberté d'expression et la protection des citoyens.
Les abeilles visitent les fleurs. Elles fabriquent du miel.
Voici mon chien. Il aime courir.
Le train arrive en gare. Les voyageurs descendent avec leurs valises.
La lune brille. Bébé dort.
Chaque samedi, grand-père achète du pain et du fromage au marché.`,
	"Indonesian": `Kucing itu tidur di atas kursi. Ekornya panjang sekali.
Ibu memasak nasi goreng. Kami makan bersama.
Hujan turun sejak pagi. Adik bermain di dalam rumah.
Ini Budi. Ini ibu Budi.
Pemerintah mengumumkan program baru untuk meningkatkan kualitas pendidikan nasional.
Fotosintesis adalah proses tumbuhan mengubah cahaya matahari menjadi energi.
Kancil pergi ke sungai. Ia bertemu seekor buaya besar.
"Di mana bolaku?" tanya Dani. "Di bawah meja," jawab Sinta.
Ayah pergi ke sawah. Ia menanam padi.
Setiap warga negara berhak atas pekerjaan dan penghidupan yang layak.
Lebah terbang dari bunga ke bunga. Mereka membuat madu.
Aku punya sepeda. Sepedaku biru.
Kereta tiba di stasiun. Para penumpang turun membawa koper.
Bulan bersinar terang. Bayi sudah tidur.
Nenek membeli ikan dan sayur di pasar setiap hari Minggu.`,
}

func TestVerifyForeignParagraphsAreRefused(t *testing.T) {
	tell := detector(t)
	var tried, refused int
	for name, paragraphs := range foreignParagraphs {
		for paragraph := range strings.SplitSeq(strings.ReplaceAll(paragraphs, "|", "\u200c"), "\n") {
			for _, stated := range []string{"", "ar", "vi", "en"} {
				if tried++; tell(stated, paragraph) == unsupported {
					refused++
				} else {
					t.Logf("%s sent as %q gives %s: %s", name, stated, tell(stated, paragraph), paragraph)
				}
			}
		}
	}
	if t.Logf("%d of %d refused as unsupported", refused, tried); 100*refused < 98*tried {
		t.Error("want 98%")
	}
}
