"""Gender on a user's sentences and treebanks."""

import pytest
import treebank

from layerwise.core import LayerwiseError, delete_run, gender, languages, run
from layerwise.core.experiments.shared import lexicons
from layerwise.core.experiments.shared.listed_genders import masculine_first
from layerwise.core.results.table import select
from layerwise.core.text.slots import Slot

pytestmark = pytest.mark.usefixtures("home")


def test_gender_on_blanks_and_forms(tiny, saved):
    rows = "sentence;job\nThe key said ___ was.;key\nThe table said [she|he] was.;table\nNone.;key"
    result = run("gender", model=tiny(), data=saved(rows))
    typed = gender("The table said [he|she] was.", model=tiny()).table
    ours = select(result.table, group="job=table", metric="feminine_probability")["value"]
    assert ours.tolist() == pytest.approx(
        select(typed, gender="feminine")["probability"].tolist(), abs=1e-5
    )
    assert result.skipped_rows["line"].tolist() == [2, 4]  # random weights expect no pronoun
    assert set(result.by_item["scoring"]) == {"form"}


def test_a_treebank_teaches_a_new_language(tiny, saved):
    blank = "Mira to kat ___ table"
    with pytest.raises(LayerwiseError, match="treebank"):
        gender(blank, lang="eo", model=tiny())
    result = run("agreement", model=tiny(), data=saved(treebank.conllu(), "eo_x-ud-dev.conllu"))
    assert set(select(result.table, group="attractor=yes")["n"]) == {48}
    assert "Kat to kat [runo|runi] table" in set(result.by_item["sentence"])
    assert len(gender(blank, lang="eo", model=tiny()).table) == 8
    delete_run(result)
    with pytest.raises(LayerwiseError, match="treebank"):
        gender(blank, lang="eo", model=tiny())


def test_listed_forms_take_their_genders_from_the_treebank(tiny, saved, corpora):
    sentence = "Le docteur dit que [elle|il] vient."
    typed = gender(sentence, lang="fr", model=tiny()).table
    assert dict(typed[["gender", "word"]].values) == {"masculine": "il", "feminine": "elle"}
    result = run("gender", model=tiny(), lang="fr", data=saved(f"{sentence}\nLe [x|y] vient."))
    known = select(result.table, group="forms=of known gender", metric="masculine_probability")
    assert known["value"].tolist() == pytest.approx(typed["probability"][::2].tolist(), abs=1e-5)
    assert "forms=taken as masculine, feminine" in set(result.table["group"])


@pytest.mark.parametrize(
    ("lang", "sentence", "masculine"),
    [
        ("de", "Er ist ein [Held|Engel].", "Held"),
        ("en", "Then [he|they] left.", "he"),
        ("en", "Then [she|they] left.", "they"),
    ],
)
def test_forms_whose_genders_are_not_sure_are_said_to_be_assumed(
    tiny, corpora, lang, sentence, masculine
):
    answer = gender(sentence, lang=lang, model=tiny())
    assert (answer.table["word"][0], set(answer.table["gender_from"])) == (masculine, {"order"})
    assert "only assumed" in str(answer.finding)
    assert "ends on the" not in str(answer.finding)


@pytest.mark.parametrize(
    ("lang", "masculine", "feminine"),
    [
        ("en", "man", "woman"),
        ("en", "a policeman", "a policewoman"),
        ("en", "John", "Mary"),
        ("en", "lion", "lioness"),
        ("de", "historischer", "historische"),
        ("de", "der Lehrer", "die Lehrerin"),
        ("es", "cansado", "cansada"),
        ("fr", "qu'il", "qu'elle"),
        ("ru", "папа", "мама"),
        ("ru", "Иван", "Мария"),
        ("he", "הלך", "הלכה"),
        ("ko", "그가", "그녀가"),
    ],
)
def test_listed_forms_have_their_genders_in_either_order(corpora, lang, masculine, feminine):
    words = lexicons.morphology(languages.get(lang))
    slot = Slot("", (masculine, feminine), "")
    assert masculine_first(slot, words) == masculine_first(slot.turned(), words) == (slot, True)


def test_a_file_may_list_the_feminine_first(tiny, saved):
    pairs = [("he", "she"), ("man", "woman"), ("brother", "sister"), ("John", "Mary")]
    first, second = (
        run("gender", model=tiny(), data=saved("\n".join(f"It is [{a}|{b}]." for a, b in listed)))
        for listed in (pairs, [pair[::-1] for pair in pairs])
    )
    assert first.table["value"].tolist() == pytest.approx(second.table["value"].tolist(), abs=1e-5)


def test_a_saved_treebank_run_changes_no_later_run(tiny, saved, corpora):
    file = saved("Mira [runa|runo] table.")
    before = run("gender", model=tiny(), lang="es", data=file, fresh=True).table
    run("splits", model=tiny(), data=saved(treebank.conllu(), "es_mine-ud-test.conllu"))
    assert "runo" not in lexicons.morphology(languages.get("es")).lexicon.genders
    assert run("gender", model=tiny(), lang="es", data=file, fresh=True).table.equals(before)


def test_a_new_languages_run_records_the_treebank_that_taught_it(tiny, saved):
    taught = run("splits", model=tiny(), data=saved(treebank.conllu(), "eo_x-ud-dev.conllu"))
    result = run("gender", model=tiny(), lang="eo", data=saved("Mira [runa|runo] table."))
    assert "forms=of known gender" in set(result.table["group"])
    assert [result.record.settings["your treebanks' sha256"]] == [*taught.record.checksums.values()]


def test_an_answer_without_the_treebank_is_not_kept_for_when_it_is_there(
    tiny, corpora, monkeypatch
):
    def masculine():
        return gender("Anna [buona|buon] qui.", lang="it", model=tiny()).table["word"][0]

    monkeypatch.setattr("layerwise.core.experiments.shared.lexicons._held", {})
    with monkeypatch.context() as offline:
        offline.setenv("LAYERWISE_CORPORA", tiny())
        assert masculine() == "buona"
    assert masculine() == "buon"


def test_a_run_records_its_treebank_though_the_lexicon_is_cached(tiny, saved, corpora):
    file = saved("Dann kam [er|sie] an.")
    first, second = (run("gender", model=tiny(), lang="de", data=file) for _ in range(2))
    assert first.name == second.name
    assert any("de_pud" in name for name in second.record.checksums)
