import numpy as np

from app.stats.splits import instance_folds


def test_folds_keep_instances_whole_and_ignore_order_and_numbers():
    random = np.random.default_rng(0)
    instance = np.repeat(np.arange(20), 3)
    content = random.random((60, 2))
    folds = instance_folds(instance, content, 4, seed=1)
    assert (folds.reshape(20, 3) == folds[::3, None]).all()
    assert np.bincount(folds).tolist() == [15] * 4
    order, renamed = random.permutation(60), 7 * random.permutation(20)[instance]
    assert (instance_folds(renamed[order], content[order], 4, seed=1) == folds[order]).all()
    assert (instance_folds(instance, content, 4, seed=2) != folds).any()
