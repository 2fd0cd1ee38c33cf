import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from grading.oral.learning.ridge import STRENGTHS, best_ridge, fit_ridge


@pytest.mark.parametrize("seed", range(10))
def test_what_is_missed_is_what_a_fit_without_the_speaker_misses(seed):
    random = np.random.default_rng(seed)
    inputs, targets = random.normal(size=(20, random.integers(1, 40))), random.normal(size=(20, 2))
    kernel, speakers = inputs @ inputs.T, random.choice(list("abcdef"), 20)
    strength = random.choice(STRENGTHS)
    plain = KernelRidge(alpha=strength, kernel="precomputed")
    unseen = cross_val_predict(plain, kernel, targets, groups=speakers, cv=LeaveOneGroupOut())
    ridge = fit_ridge(kernel, targets, speakers, strength)
    assert ridge.missed == pytest.approx(targets - unseen)
    assert ridge.dual == pytest.approx(plain.fit(kernel, targets).dual_coef_)


def test_a_clean_relation_gets_the_weakest_ridge_and_noise_the_strongest():
    random = np.random.default_rng(0)
    inputs, speakers = random.normal(size=(60, 30)), np.arange(60) // 3
    kernel, clean, noise = inputs @ inputs.T, inputs[:, 0], random.normal(size=60)
    for columns, strength in (((clean, noise), min(STRENGTHS)), ((noise, clean), max(STRENGTHS))):
        targets = np.column_stack(columns)
        chosen = best_ridge(kernel, targets, speakers, judged=1)
        assert chosen.dual == pytest.approx(fit_ridge(kernel, targets, speakers, strength).dual)
