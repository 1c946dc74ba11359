"""Build the word tables that correct the network: lemmas, and personal names."""

import argparse
import json
import pkgutil
import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import conllu
import faker.providers.person

from spatialkg.extract.lang import en
from spatialkg.extract.model import WEIGHTS
from spatialkg.gazetteer import Gazetteer

_AGREEMENT = 0.75
"""A name has a gender if this share of the lists that hold it agree."""


def inflections(verb: str) -> Iterator[str]:
    """The regular forms of a verb, with and without a doubled consonant."""
    yield verb
    if re.search("[^aeiou]y$", verb):
        yield from (verb[:-1] + "ies", verb[:-1] + "ied", verb + "ing")
    elif verb.endswith("e"):
        yield from (verb + "s", verb + "d", (verb if verb.endswith("ee") else verb[:-1]) + "ing")
    else:
        yield verb + ("es" if re.search("(s|x|z|ch|sh|o)$", verb) else "s")
        stems = [verb, verb + verb[-1]] if re.search("[^aeiou][aeiou][bdglmnprt]$", verb) else [verb]
        yield from (stem + ending for stem in stems for ending in ("ed", "ing"))


def lemmas(data: Path) -> dict[str, dict[str, str]]:
    """For verbs and nouns, each form's lemma: as the treebanks have it, or else by regular inflection."""
    seen: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for name in ("en_ewt-ud-train", "gum.train"):
        for sentence in conllu.parse((data / f"syntax/{name}.conllu").read_text(encoding="utf-8")):
            for token in sentence:
                if token["upos"] in ("VERB", "NOUN") and token["form"].isalpha():
                    seen[token["upos"], token["form"].lower()][token["lemma"].lower()] += 1
    rolesets = json.loads((data / "roles/rolesets.json").read_text(encoding="utf-8"))
    verbs = {name.partition(".")[0] for name in rolesets}
    attested = {lemma for (upos, _), counts in seen.items() if upos == "VERB" for lemma in counts}
    # Later verbs win a shared form: attested ones, and "hope" over "hop" for "hoped".
    ranked = sorted(
        filter(str.isalpha, verbs | attested), key=lambda verb: (verb in attested, verb[-1] == "e", verb)
    )
    table = {"VERB": {form: verb for verb in ranked for form in inflections(verb)}, "NOUN": {}}
    for (upos, form), counts in seen.items():
        table[upos][form] = counts.most_common(1)[0][0]
    return table


def personal_names() -> dict[str, list[str]]:
    """Faker's common given names by gender, and all its names that a place bears too."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    common: set[str] = set()
    for locale in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = import_module(f"faker.providers.person.{locale.name}").Provider
        english = locale.name[:2] == "en"
        for field in ("first_names", "first_romanized_names"):
            for gender in ("male", "female"):
                for name in _listed(provider, f"{field}_{gender}"):
                    votes[name][gender] += 1
                    if english or votes[name].total() > 1:
                        common.add(name)
        for field in ("first_names", "first_romanized_names", *(["last_names"] if english else [])):
            for name in _listed(provider, field):
                votes.setdefault(name, Counter())
    lists: dict[str, list[str]] = {"male": [], "female": [], "other": []}
    gazetteer = Gazetteer()
    for name, genders in sorted(votes.items()):
        gender = next((one for one in genders if genders[one] >= _AGREEMENT * genders.total()), "other")
        if (name in common and gender != "other") or gazetteer.has_name(name):
            lists[gender].append(name)
    return lists


def _listed(provider: object, field: str) -> set[str]:
    """The names of one of Faker's lists that are one word in the Latin script."""
    listed = getattr(provider, field, ())
    names = listed if isinstance(listed, tuple | list | dict) else ()
    return {name.lower() for name in names if name.isalpha() and ord(max(name)) < 0x250}


def write_personal_names() -> None:
    """Write the lexicon of personal names."""
    lines = [
        "# Personal names, from Faker's lists (MIT). Written by training.model.lexicons.",
        '# "other" has the surnames, and the given names of either gender, that places bear too.',
    ]
    for key, names in personal_names().items():
        lines += ["", f'{key} = """', textwrap.fill(" ".join(names), 110), '"""']
    Path(en.__file__).with_name("personal_names.toml").write_text("\n".join([*lines, ""]), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    table = json.dumps(lemmas(parser.parse_args().data), separators=(",", ":"), sort_keys=True)
    (WEIGHTS / "lemmas.json").write_text(table, encoding="utf-8")
    write_personal_names()


if __name__ == "__main__":
    main()
