"""scikit-learn's classifiers on features that ownface computed, with ownface's settings."""

import json
import sys
import time

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC

CLASSIFIERS = {
    "linear": lambda: SVC(kernel="linear", C=10),
    "rbf": lambda: SVC(kernel="rbf", C=10, gamma=0.5),
    "forest": lambda: RandomForestClassifier(300, random_state=0),
}


def measure(make, split):
    train, test = (np.array(split[part]["features"]) for part in ("train", "test"))
    mean, scale = train.mean(0), np.sqrt(train.var(0).sum())
    train, test = (train - mean) / scale, (test - mean) / scale
    start = time.perf_counter()
    model = make().fit(train, split["train"]["labels"])
    elapsed = time.perf_counter() - start
    return {"ms": 1000 * elapsed, "accuracy": model.score(test, split["test"]["labels"])}


splits = json.load(sys.stdin)
json.dump({name: [measure(make, split) for split in splits] for name, make in CLASSIFIERS.items()}, sys.stdout)
