"""BERTopic with gasmap in place of both UMAP and HDBSCAN.

Give it a table with a column `text`, and the texts' embeddings as a .npy file.
"""

import sys

import numpy as np
import pandas as pd
from bertopic import BERTopic
from bertopic.dimensionality import BaseDimensionalityReduction

import gasmap

texts, embeddings = list(pd.read_csv(sys.argv[1])["text"]), np.load(sys.argv[2])

# gasmap needs no reduction first.
model = BERTopic(umap_model=BaseDimensionalityReduction(), hdbscan_model=gasmap.Clusterer(metric="cosine"))
topics, _ = model.fit_transform(texts, embeddings)
print(model.get_topic_info()[["Topic", "Count", "Name"]].to_string(index=False))

again, _ = model.transform(texts[:100], embeddings[:100])
assert list(again) == topics[:100]
