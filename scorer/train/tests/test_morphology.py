import itertools
import zlib

import numpy as np
import pytest
from readlevel_train.models.morphology import nominals, plurals, ranker, verbs
from readlevel_train.models.morphology.gold import Word
from readlevel_train.models.morphology.lattice import Candidate, Position
from readlevel_train.models.morphology.lexeme import Entry, Lexeme
from readlevel_train.models.morphology.lexicon import frequencies, tables
from readlevel_train.models.morphology.spelling import comparable, from_buckwalter


def test_a_lemma_of_camel_morph_matches_its_counted_spelling() -> None:
    assert comparable(from_buckwalter("{isotaTaAE")) == comparable("ٱِسْتَطاع")
    assert comparable(from_buckwalter("katab-u")) == comparable("كَتَب") != comparable("كَتَّب")


@pytest.mark.parametrize(
    ("lemma", "aspect", "rows", "expected"),
    [
        ("قال", "perfect", [("قال", "v-suff", ""), ("قل", "c-suff", "")], "قالت قالوا قالو قلت قلنا قلتمو قيل"),
        ("كان", "perfect", [("كان", "v-suff", ""), ("كن", "c-suff", "")], "كنا كن كنت"),
        ("رَمَى", "perfect", [("رم", "", "#-ay")], "رمى رما رمت رموا رمينا رمي"),
        ("بَدَأ", "perfect", [("بد", "", "#-a>")], "بدأ بدآ بدأوا بدؤوا بدئ"),
        ("دَعا", "imperfect", [("دع", "", "#-uw")], "يدعو يدع تدعين يدعوان يدعون يدعى"),
        ("أَخَذ", "imperfect", [("خذ", "", "a-# >-#")], "يأخذ آخذ نأخذ يؤخذ"),
        ("وَجَد", "imperfect", [("جد", "", "")], "يجد تجدون يوجد"),
        ("مَشَى", "imperative", [("امش", "", "#-iy")], "امش امشي امشوا امشيا"),
    ],
)
def test_verbs_are_conjugated(lemma: str, aspect: str, rows: list[tuple[str, str, str]], expected: str) -> None:
    (stems,) = verbs.stems([verbs.StemRow(stem, before, conditions.split()) for stem, before, conditions in rows])
    lexemes = verbs.conjugate(Entry(lemma, "verb"), aspect, stems, transitive=True)
    assert set(expected.split()) <= {word for lexeme in lexemes for word in lexeme.spellings()}


@pytest.mark.parametrize(
    ("entry", "expected", "wrong"),
    [
        (Entry("فَتاة", "noun"), "فتاة فتات فتاتان فتيات", "فتاات"),
        (Entry("قاضِي", "adj"), "قاضي قاض قاضون قاضية", "قاضيون"),
        (Entry("مِصْرِيّ", "adj"), "مصري مصريون مصريات", "مصر"),
        (Entry("مَبْدَأ", "noun"), "مبدأ مبدئ مبدآن", "مبدأان"),
        (Entry("باب", "noun"), "باب بابا بابان", "بابون"),
    ],
)
def test_nominals_are_declined(entry: Entry, expected: str, wrong: str) -> None:
    spellings = set(Lexeme.of(entry, "", nominals.decline(entry, ())).spellings())
    assert set(expected.split()) <= spellings
    assert wrong not in spellings


@pytest.mark.parametrize(
    "pair", ["قلم أقلام", "أمل آمال", "رأس رؤوس", "قصة قصص", "مفتاح مفاتيح", "سلاح أسلحة", "قضية قضايا", "شارع شوارع"]
)
def test_the_real_plural_is_among_those_proposed(pair: str) -> None:
    singular, plural = pair.split()
    assert plural in dict(plurals.propose(singular))


@pytest.mark.parametrize(
    ("singular", "plural", "expected", "wrong"),
    [("جُمْلَة", "جمل", "جُمَل", "جَمَل"), ("جَزِيرَة", "جزر", "جُزُر", "جَزَر"), ("قَلَم", "أقلام", "أَقْلَام", "أُقْلَام")],
)
def test_a_plural_gets_the_vowels_of_its_shape(singular: str, plural: str, expected: str, wrong: str) -> None:
    spellings = plurals.vocalise(singular, plural)
    assert expected in spellings
    assert wrong not in spellings


def test_a_verb_has_the_vowels_of_both_voices() -> None:
    stems = verbs.sound_stems("دَحْرَج", "يُدَحْرِجُ")
    vowels = [next(verbs.conjugate(Entry("دَحْرَج", "verb"), *each, transitive=True)).vowels for each in stems.items()]
    assert vowels == ["دَحْرَج دُحْرِج", "يُدَحْرِج يُدَحْرَج", "دَحْرِج"]


def test_tables_keep_the_stems_of_one_key_together() -> None:
    words = ["أمل", "باب", "امل", "اول"]
    lexemes = [Lexeme.of(Entry(word, "noun"), "nominal", nominals.name(word)) for word in words]
    files = tables(lexemes, {Entry("باب", "noun"): 64})
    stems = [line.split("\t")[0] for line in files["stems.tsv.gz"].decode().splitlines()]
    assert stems == ["أمل", "امل", "اول", "باب"]
    assert files["lemmas.tsv.gz"].decode().splitlines()[-1] == "باب\tnoun\tباب\tNOUN\t6"


def test_frequencies_hold_checksum_and_band() -> None:
    table = np.frombuffer(frequencies({"بيت": 5.1, "زرنفوش": 1.2}), "<u4")
    assert table.tolist() == [zlib.crc32("بيت".encode()) & ~0xF | 10]


def test_marginals_equal_a_sum_over_all_paths() -> None:
    # Two sentences, of four tokens and of three, interleaved by place.
    sentences, sizes = [[0, 2, 4, 6], [1, 3, 5]], [1, 1, 3, 2, 2, 1, 1]
    token = np.repeat(np.arange(7), sizes)
    graph = ranker.Graph(token, np.array([-1, -1, 0, 1, 2, 3, 4]), np.array([0, 0, 1, 1, 2, 2, 3]))
    random = np.random.default_rng(0)
    node_scores, edge_scores = random.normal(size=len(token)), random.normal(size=len(graph.source))
    edge_of = {pair: edge for edge, pair in enumerate(zip(graph.source, graph.target, strict=True))}
    total, nodes, edges = 0.0, np.zeros(len(token)), np.zeros(len(edge_scores))
    for sentence in sentences:
        paths = [list(path) for path in itertools.product(*(np.flatnonzero(token == each) for each in sentence))]
        steps = [[edge_of[pair] for pair in itertools.pairwise(path)] for path in paths]
        mass = np.exp([node_scores[p[1:]].sum() + edge_scores[s].sum() for p, s in zip(paths, steps, strict=True)])
        total += np.log(mass.sum())
        for path, step, probability in zip(paths, steps, mass / mass.sum(), strict=True):
            nodes[path] += probability
            edges[step] += probability
    for found, expected in zip(graph.marginals(node_scores, edge_scores), (total, nodes, edges), strict=True):
        np.testing.assert_allclose(found, expected)


def test_the_ranker_learns_the_feature_of_the_labelled_lemma() -> None:
    def candidate(lemma: str, features: str) -> Candidate:
        return Candidate("", lemma, lemma, "noun", lemma, "singular", "", "0", "0", features, "100", "200")

    boundary = Position(Word(""), [candidate("", "")])
    word = Position(Word("كتب", "كتاب"), [candidate("كتاب", "1"), candidate("كتب", "2")])
    weights = np.frombuffer(ranker.fit([[boundary, word, boundary]] * 20), np.int8)
    assert weights[1] > 0 > weights[2]
