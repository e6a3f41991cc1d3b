"""A map as a step of a pipeline, tuned in two processes."""

from sklearn.datasets import load_digits
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import gasmap

pipeline = make_pipeline(gasmap.Atlas(), gasmap.ELMClassifier(activation="rbf", ridge=1e-6))
grid = {"atlas__metric": ["euclidean", "cosine"], "elmclassifier__n_neurons": [20, 100]}
search = GridSearchCV(pipeline, grid, cv=3, n_jobs=2, error_score="raise").fit(*load_digits(return_X_y=True))
print(search.best_params_, f"{search.best_score_:.3f}")

assert search.best_score_ > 0.9
