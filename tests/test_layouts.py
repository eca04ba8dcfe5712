"""One study in each layout that researchers use. All sentences are model-written."""

import io
import json

import pandas as pd
import pytest

import layerwise as lw
from layerwise.core.data import userdata
from layerwise.core.data.corpora import files
from layerwise.core.data.userdata import Layout, stimuli
from layerwise.core.experiments.surprisal.stimuli import preview
from layerwise.core.results.declaration import experiments

PARTS = [
    (item, number, f"The {noun} near the {other}{ending}", "is", "are", rest)
    for item, (noun, other, rest) in enumerate(
        [("key", "door", "rusty."), ("road", "hill", "closed."), ("cat", "tree", "asleep.")], 1
    )
    for number, ending in (("sg", ""), ("pl", "s"))
]
WIDE = pd.DataFrame(PARTS, columns=["item", "number", "start", "yes", "no", "rest"])
GOOD, BAD = (WIDE["start"] + " " + WIDE[form] + " " + WIDE["rest"] for form in ("yes", "no"))
SLOTS = sorted(WIDE["start"] + " [is|are] " + WIDE["rest"])
LONG = pd.DataFrame(
    (item, f"{kind}_{number}", kind == "gram", start, form, rest, f"{start} {form} {rest}")
    for item, number, start, yes, no, rest in PARTS
    for kind, form in (("gram", yes), ("ungram", no))
).set_axis(["item", "condition", "ok", "start", "verb", "rest", "sentence"], axis="columns")
MARKED = sorted(LONG["start"] + " {" + LONG["verb"] + "} " + LONG["rest"])
LETTERS = LONG["condition"].map(dict(zip(LONG["condition"].unique(), "abcd", strict=True)))
BY_REGION = LONG.melt(["item", "condition"], ["start", "verb", "rest"], "region", "text")


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def long(**more):
    return csv(**{name: LONG[name] for name in ("item", "condition", "sentence")} | more)


def suite():
    items = [
        {
            "item_number": item,
            "conditions": [
                {
                    "condition_name": row.condition,
                    "regions": [
                        {"region_number": n, "content": text}
                        for n, text in enumerate((row.start, row.verb, row.rest), 1)
                    ],
                }
                for row in rows.itertuples()
            ],
        }
        for item, rows in LONG.groupby("item")
    ]
    names = {"1": "start", "2": "verb", "3": "rest"}
    return json.dumps({"meta": {}, "region_meta": names, "items": items}).encode()


def book():
    with pd.ExcelWriter(raw := io.BytesIO()) as writer:
        pd.DataFrame({"About": ["My study"]}).to_excel(writer, sheet_name="notes", index=False)
        for number, rows in WIDE.assign(good=GOOD, bad=BAD).groupby("number"):
            rows[["good", "bad"]].to_excel(writer, sheet_name=number, index=False)
    return raw.getvalue()


def as_read(experiment, raw, name="mine.csv", sheet=None, **said):
    data = userdata.read(name, raw, "en", sheet, Layout.of(**said))
    return experiments()[experiment].inputs.reshape(data)


def slots(raw, **how):
    return sorted(str(pair.slot) for pair in stimuli.pairs(as_read("agreement", raw, **how), {}))


def marked(raw, **how):
    return sorted(preview(as_read("surprisal", raw, **how), None)["read as"])


AS_PAIRS = {
    "sen and wrong_sen": (csv(wrong_sen=BAD, sen=GOOD), {}),
    "source and target": (csv(source_sentence=GOOD, target_sentence=BAD), {}),
    "right and wrong": (csv(wrong=BAD, right=GOOD), {}),
    "any names": (csv(x=BAD, y=GOOD), {"columns": {"good": "y", "bad": "x"}}),
    "by number": (csv(x=BAD, y=GOOD), {"columns": "good=2"}),
    "a prefix": (
        csv(prefix=WIDE["start"], good=WIDE["yes"], bad=WIDE["no"], suffix=WIDE["rest"]),
        {},
    ),
    "a frame": (
        csv(frame=WIDE["start"] + " ___ " + WIDE["rest"], correct=WIDE["yes"], wrong=WIDE["no"]),
        {"columns": "sentence=frame"},
    ),
    "conditions": (long(), {}),
    "a verdict": (long(condition=LETTERS, grammatical=LONG["ok"].astype(int)), {}),
    "stars": (
        long(
            condition=LETTERS, sentence=LONG["sentence"].where(LONG["ok"], "*" + LONG["sentence"])
        ),
        {},
    ),
    "told": (long(condition=LETTERS), {"good": ["a", "c"]}),
    "a column a condition": (
        LONG.pivot(index="item", columns="condition", values="sentence").to_csv().encode(),
        {},
    ),
    "a row a region": (BY_REGION.to_csv(index=False).encode(), {}),
    "SyntaxGym": (suite(), {"name": "suite.json"}),
    "sheets": (book(), {"name": "book.xlsx", "sheet": "all"}),
    "lines": ("\n".join(LONG["sentence"]).encode(), {"name": "a.txt", "good": "first"}),
    "lines, bad first": (
        "\n".join(LONG["sentence"][::-1]).encode(),
        {"name": "a.txt", "good": "second"},
    ),
}


@pytest.mark.parametrize("layout", AS_PAIRS)
def test_each_layout_gives_the_same_pairs(layout):
    raw, how = AS_PAIRS[layout]
    assert slots(raw, **how) == SLOTS


WITH_REGIONS = {
    "braces": (long(sentence=LONG["start"] + " {" + LONG["verb"] + "} " + LONG["rest"]), {}),
    "its words": (long(critical=LONG["verb"]), {}),
    "its words, told": (long(x=LONG["verb"]), {"columns": "region=x"}),
    "from 0": (long(position=5), {}),
    "from 1": (long(position=6), {"count_from": 1}),
    "pairs": (csv(good=GOOD, bad=BAD), {}),
    "beside a question": (long(**{"key word": LONG["verb"], "question": "Was it so?"}), {}),
}


@pytest.mark.parametrize("layout", WITH_REGIONS)
def test_each_way_of_marking_gives_the_same_region(layout):
    raw, how = WITH_REGIONS[layout]
    assert marked(raw, **how) == MARKED


def test_named_regions_are_the_same_in_rows_columns_and_json():
    expected = sorted(LONG["start"] + " | " + LONG["verb"] + " | " + LONG["rest"])
    in_columns = LONG[["item", "condition", "start", "verb", "rest"]].to_csv(index=False)
    assert marked(in_columns.encode()) == expected
    by_factor = {"Item No.": LONG["item"], "Kind": LONG["ok"].map({True: "Fine", False: "Odd"})}
    with_title = b"My study\n\n" + csv(**by_factor, **LONG[["start", "verb", "rest"]], Notes="")
    assert marked(with_title) == expected
    assert marked(BY_REGION.to_csv(index=False).encode()) == expected
    assert marked(suite(), name="suite.json") == expected


@pytest.mark.parametrize(
    ("raw", "how", "message"),
    [
        (csv(noun=WIDE["yes"], rt=range(6)), {}, 'columns are "noun, rt".*--column'),
        (csv(x=GOOD, y=BAD), {"columns": "good=z"}, 'no column "z".*"x, y"'),
        (csv(x=GOOD, y=BAD), {"columns": "best=x"}, '"best"'),
        (long(position=6), {}, "--count-from 1"),
        (long(x="zebra"), {"columns": "region=x"}, 'line 2.*"zebra" is not in'),
        (long(x="the", sentence="the cat saw the dog."), {"columns": "region=x"}, "2 times"),
        ("\n".join(GOOD[:3]).encode(), {"good": "first"}, "odd number"),
    ],
)
def test_what_is_unclear_is_refused_with_a_remedy(raw, how, message):
    with pytest.raises(lw.LayerwiseError, match=message):
        marked(raw, **how)


@pytest.mark.parametrize(
    "text",
    [
        long(condition=LETTERS).decode(),
        "A b.\tA c.\nD e.\tD f.",
        "yes, no\nWe go., We goes.\nI am., I is.",
    ],
    ids=["letters", "no header", "other names"],
)
def test_a_sheet_that_does_not_say_which_is_good_is_not_guessed(tiny, saved, home, text):
    with pytest.raises(lw.LayerwiseError, match="--good"):
        lw.run("agreement", data=saved(text), model=tiny())


def test_the_layout_is_part_of_a_run(tiny, saved, home):
    file = saved(csv(x=GOOD, y=BAD).decode())
    one, other = (
        lw.run("agreement", data=file, model=tiny(), columns={"good": name}) for name in "xy"
    )
    assert one.name != other.name
    assert one.by_item["value"].sum() == pytest.approx(-other.by_item["value"].sum(), abs=1e-3)


@pytest.mark.parametrize(
    "pattern", ["RussianNLP/RuBLiMP/datasets/*.csv", "alexwarstadt/blimp/data/*.jsonl"]
)
def test_published_files_are_read_as_they_are(corpora, pattern):
    file = files.locate(files.find(pattern)[0])
    assert len(slots(file.read_bytes(), name=file.name)) == 1000


def test_the_parts_of_a_condition_are_the_likely_factors(tiny, saved, home):
    run = lw.run("surprisal", data=saved(long().decode()), model=tiny("gpt2"))
    assert lw.study(run).by == ["gram_vs_ungram", "sg_vs_pl"]
    assert lw.study(run).means().table["series"].iloc[0] == "gram, sg"
