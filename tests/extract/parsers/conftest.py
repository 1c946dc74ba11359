"""Tiny Stanza models, trained by Stanza's own commands until they know a few sentences by heart."""

import json

import pytest

# Each word is FORM/UPOS/HEAD/DEPREL/ENTITY.
SENTENCES = """
Köln/PROPN/2/nsubj/S-LOC liegt/VERB/0/root/O in/ADP/4/case/O Deutschland/PROPN/2/obl/S-LOC ./PUNCT/2/punct/O
Anna/PROPN/2/nsubj/S-PER sieht/VERB/0/root/O Wien/PROPN/2/obj/S-LOC ./PUNCT/2/punct/O
Amina/PROPN/2/nsubj/S-PER arrived/VERB/0/root/O in/ADP/4/case/O Kisumu/PROPN/2/obl/S-GPE ./PUNCT/2/punct/O
Paris/PROPN/2/nsubj/S-PER sees/VERB/0/root/O Kenya/PROPN/2/obj/S-GPE ./PUNCT/2/punct/O
"""
TOKENIZER = """
--lang de --hidden_dim 16 --emb_dim 8 --batch_size 8 --lr0 0.02 --steps 40 --eval_steps 40
--unit_dropout 0 --feat_dropout 0 --feat_unit_dropout 0 --tok_noise 0
"""
NETWORK = """
--no_pretrain --no_char --hidden_dim 32 --word_emb_dim 16 --num_layers 1 --word_dropout 0
--optim adam --lr 0.02 --max_steps 40 --eval_interval 40
"""
TREES = "--lang de --deep_biaff_hidden_dim 16 --word_cutoff 0 --augment_nopunct 0 --no_second_optim"


@pytest.fixture(scope="session")
def stanza_folder(tmp_path_factory):
    """A folder laid out as ``stanza.download`` leaves one. Its German and English are the same models."""
    pytest.importorskip("stanza", reason="the extra 'stanza' is not installed")
    import torch
    from stanza.models import ner_tagger, parser, tagger, tokenizer

    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("stanza")
    rows = [[word.split("/") for word in sentence.split()] for sentence in SENTENCES.strip().splitlines()]
    files = {name: folder / name for name in ("text", "labels", "trees.conllu", "entities.json", "mwt.json")}
    orders = [rows[start:] + rows[:start] for start in range(len(rows))] + [[row] for row in rows]
    for name, spelt in (("text", _spelt), ("labels", _labels)):
        space = " " if name == "text" else "0"
        files[name].write_text(
            "\n\n".join(space.join(map(spelt, order)) for order in orders), encoding="utf-8"
        )
    files["trees.conllu"].write_text("".join(map(_conllu, rows)), encoding="utf-8")
    files["entities.json"].write_text(
        json.dumps([[{"text": word[0], "ner": word[4]} for word in row] for row in rows])
    )
    files["mwt.json"].write_text("[]")

    def run(module, processor, options, **inputs):
        paths = [part for option, name in inputs.items() for part in (f"--{option}", str(files[name]))]
        saved = ["--save_dir", str(folder / "de" / processor), "--save_name", "tiny.pt"]
        module.main([*paths, *saved, *f"--shorthand de_tiny --cpu --dropout 0 {options}".split()])

    texts = {"txt_file": "text", "label_file": "labels", "dev_txt_file": "text", "dev_label_file": "labels"}
    trees = {"train_file": "trees.conllu", "eval_file": "trees.conllu"}
    run(tokenizer, "tokenize", TOKENIZER, mwt_json_file="mwt.json", **texts)
    run(tagger, "pos", NETWORK + TREES, **trees)
    run(parser, "depparse", f"{NETWORK} {TREES} --no_checkpoint --deep_biaff_output_dim 16", **trees)
    run(ner_tagger, "ner", NETWORK, train_file="entities.json", eval_file="entities.json")
    default = {"tokenize": "tiny", "pos": "tiny", "lemma": "identity", "depparse": "tiny", "ner": "tiny"}
    german = {"lang_name": "German", "packages": {"default": default}} | {
        name: {"tiny": {}} for name in default
    }
    resources = {"de": german, "en": {"alias": "de"}, "fr": german}
    (folder / "resources.json").write_text(json.dumps(resources))
    return folder


def _spelt(row):
    return " ".join(word[0] for word in row[:-1]) + "."


def _labels(row):
    """For each character: 1 where it ends a word, 2 where it ends the sentence, and otherwise 0."""
    return "0".join("0" * (len(word[0]) - 1) + "1" for word in row[:-1]) + "2"


def _conllu(row):
    lines = (
        f"{number}\t{form}\t{form}\t{upos}\t{upos}\t_\t{head}\t{deprel}\t_\t_\n"
        for number, (form, upos, head, deprel, _) in enumerate(row, 1)
    )
    return "".join(lines) + "\n"
