"""scanpy's pbmc data, from principal components to a map and marker genes."""

import scanpy as sc
from matplotlib import pyplot
from sklearn.metrics import adjusted_mutual_info_score

import gasmap

adata = sc.datasets.pbmc68k_reduced()
gasmap.annotate(adata, layout="free")  # in place of neighbors, leiden and umap

sc.pl.embedding(adata, "gasmap", color=["gasmap", "bulk_labels"], show=False)
pyplot.savefig("cells.png", bbox_inches="tight")
sc.tl.rank_genes_groups(adata, "gasmap")
print(sc.get.rank_genes_groups_df(adata, None).groupby("group", observed=True)["names"].agg(lambda own: list(own[:5])))

assert adjusted_mutual_info_score(adata.obs["bulk_labels"], adata.obs["gasmap"]) > 0.6
