"""Gender on a user's sentences and treebanks."""

import pytest
import treebank

from core import (
    LayerwiseError,
    delete_run,
    gender,
    run,
)
from core.results.table import select

pytestmark = pytest.mark.usefixtures("home")


def test_gender_on_blanks_and_forms(tiny, saved):
    rows = "sentence;job\nThe key said ___ was.;key\nThe table said [she|he] was.;table\nNone.;key"
    result = run("gender", model=tiny(), data=saved(rows))
    typed = gender("The table said [he|she] was.", model=tiny()).table
    ours = select(result.table, group="job=table", metric="feminine_probability")["value"]
    assert ours.tolist() == pytest.approx(
        select(typed, gender="feminine")["probability"].tolist(), abs=1e-5
    )
    assert result.skipped_rows["line"].tolist() == [4]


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
        ("de", "Er ist ein [guter|gute] Arzt.", "guter"),
        ("de", "Ein [historischer|historische] Tag.", "historischer"),
        ("en", "Then [he|they] left.", "he"),
        ("en", "Then [she|they] left.", "they"),
    ],
)
def test_forms_whose_genders_are_not_sure_are_said_to_be_assumed(
    tiny, corpora, lang, sentence, masculine
):
    answer = gender(sentence, lang=lang, model=tiny())
    assert (answer.table["word"][0], answer.completions.assumed) == (masculine, True)


def test_an_answer_without_the_treebank_is_not_kept_for_when_it_is_there(
    tiny, corpora, monkeypatch
):
    def masculine():
        return gender("Anna e [stata|stato] qui.", lang="it", model=tiny()).table["word"][0]

    monkeypatch.setattr("core.treebanks.library._held", {})
    with monkeypatch.context() as offline:
        offline.setenv("LAYERWISE_CORPORA", tiny())
        assert masculine() == "stata"
    assert masculine() == "stato"


def test_a_run_records_its_treebank_though_the_lexicon_is_cached(tiny, saved, corpora):
    file = saved("Dann kam [er|sie] an.")
    first, second = (run("gender", model=tiny(), lang="de", data=file) for _ in range(2))
    assert first.name == second.name
    assert any("de_pud" in name for name in second.record.checksums)
