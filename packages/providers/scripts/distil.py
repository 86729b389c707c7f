"""Distils a small static embedding model, for machines that cannot download the default one.

    pip install 'model2vec[distill]'
    python distil.py OUTPUT_FOLDER
"""

import sys

from model2vec.distill import distill

distill("sentence-transformers/all-MiniLM-L6-v2", pca_dims=256).save_pretrained(sys.argv[1])
