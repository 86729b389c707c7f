"""Exports a small cross-encoder as ONNX, for machines that cannot download one in that format.

    pip install torch transformers onnx
    python cross-encoder-to-onnx.py OUTPUT_FOLDER
"""

import sys
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

NAME = "cross-encoder/ms-marco-MiniLM-L6-v2"
INPUTS = ["input_ids", "attention_mask", "token_type_ids"]

folder = Path(sys.argv[1])
(folder / "onnx").mkdir(parents=True, exist_ok=True)
tokenizer = AutoTokenizer.from_pretrained(NAME)
tokenizer.save_pretrained(folder)
sample = tokenizer("a query", "a document", return_tensors="pt")
torch.onnx.export(
    AutoModelForSequenceClassification.from_pretrained(NAME, attn_implementation="eager"),
    tuple(sample[name] for name in INPUTS),
    folder / "onnx" / "model.onnx",
    input_names=INPUTS,
    output_names=["logits"],
    dynamic_axes={name: {1: "tokens"} for name in INPUTS},
    dynamo=False,
)
