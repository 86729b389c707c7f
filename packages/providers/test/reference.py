"""Embeds the texts on stdin with Python's model2vec, and prints {variant: {folder, vectors}}.

The first argument is a folder for small random models. A second names one more model to use.
"""

import json
import sys

import numpy as np
from model2vec import StaticModel
from tokenizers import AddedToken, Tokenizer, models, normalizers, pre_tokenizers

LETTERS = list("abcdefghijklmnopqrstuvwxyz0123456789σςοδ")
WORDS = ["read", "file", "cafe", "vocab", "##ing", "##file", "温", "度", "の", "—", *'"\\{}[]()_.=']
PIECES = ["[PAD]", "[UNK]", *WORDS, *LETTERS, *("##" + letter for letter in LETTERS)]
random = np.random.default_rng(1)


def wordpiece(pad="[PAD]", lowercase=True):
    tokenizer = Tokenizer(models.WordPiece({piece: id for id, piece in enumerate(PIECES)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=lowercase)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.add_special_tokens([pad, "[UNK]"])
    return tokenizer


def unigram():
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in ["[UNK]", "▁", "▁read", "ing", *LETTERS]], 0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return tokenizer


def model(tokenizer, dtype="float32", rows=None, normalize=True, **options):
    vectors = random.normal(size=(rows or tokenizer.get_vocab_size(), 6)) * (30 if dtype == "int8" else 1)
    return StaticModel(vectors.astype(dtype), tokenizer, normalize=normalize, **options)


loose_pad = AddedToken("[PAD]", single_word=True, lstrip=True, rstrip=True, normalized=True)
variants = {
    "float32": model(wordpiece()),
    "float16": model(wordpiece(loose_pad), "float16"),
    "int8": model(wordpiece(), "int8"),
    "mapped": model(
        wordpiece(),
        rows=9,
        normalize=False,
        token_mapping=random.integers(9, size=len(PIECES)),
        weights=random.random(len(PIECES)),
    ),
    "cased": model(wordpiece(lowercase=False)),
    "unigram": model(unigram()),
}
folders = {name: f"{sys.argv[1]}/{name}" for name in variants}
for name, variant in variants.items():
    variant.save_pretrained(folders[name])
if len(sys.argv) > 2:
    folders["trained"] = sys.argv[2]

texts = json.loads(sys.stdin.buffer.read())
results = {
    name: {"folder": folder, "vectors": StaticModel.from_pretrained(folder).encode(texts).tolist()}
    for name, folder in folders.items()
}
json.dump(results, sys.stdout)
