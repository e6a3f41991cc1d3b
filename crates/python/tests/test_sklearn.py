import doctest
import pkgutil
from importlib import import_module

import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import gasmap

pytestmark = pytest.mark.filterwarnings("ignore::gasmap.GasmapWarning")

ESTIMATORS = [
    gasmap.Clusterer(),
    gasmap.Atlas(),
    gasmap.Atlas(n_components=2, missing="mean"),
    gasmap.ELMVIS(),
    gasmap.GrowingNeuralGas(n_steps=5000),
    gasmap.SparseCoder(n_steps=5000),
    gasmap.ELMRegressor(),
    gasmap.ELMClassifier(),
]


def exceptions(estimator):
    if not isinstance(estimator, gasmap.ELMVIS):
        return {}
    reason = "a fit gives each row a point of its own, while `transform` gives it the best one, even if that is taken"
    return {"check_transformer_general": reason, "check_transformer_data_not_an_array": reason}


@parametrize_with_checks(ESTIMATORS, expected_failed_checks=exceptions, xfail_strict=True)
def test_estimator(estimator, check):
    check(estimator)


def test_examples_in_docstrings_run():
    names = ["gasmap", *(f"gasmap.{module.name}" for module in pkgutil.iter_modules(gasmap.__path__))]
    results = [doctest.testmod(import_module(name)) for name in names]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 40
