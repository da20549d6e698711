"""OpenCV's side of the model files and of the five-fold loop. The input's `task` names a function."""

import json
import sys
import time

import cv2
import numpy as np

CREATE = {
    "eigenfaces": cv2.face.EigenFaceRecognizer_create,
    "fisherfaces": cv2.face.FisherFaceRecognizer_create,
    "lbph": cv2.face.LBPHFaceRecognizer_create,
}


def read_images(samples):
    return [cv2.imread(sample["image"], cv2.IMREAD_GRAYSCALE) for sample in samples]


def read_labels(samples):
    return np.array([int(sample["label"]) for sample in samples])


def write(method, train, test, files):
    model = CREATE[method]()
    model.train(read_images(train), read_labels(train))
    for file in files:
        model.write(file)
    return [model.predict(image) for image in read_images(test)]


def read(method, test, file):
    model = CREATE[method]()
    start = time.perf_counter()
    model.read(file)
    elapsed = time.perf_counter() - start
    return {"ms": 1000 * elapsed, "answers": [model.predict(image) for image in read_images(test)]}


def folds(samples):
    """Each person's samples are adjacent, so dealing them in turn is stratified."""
    images, labels = read_images(samples), read_labels(samples)
    correct = dict.fromkeys(CREATE, 0)
    for method, create in CREATE.items():
        for fold in range(5):
            train = [i for i in range(len(images)) if i % 5 != fold]
            model = create()
            model.train([images[i] for i in train], labels[train])
            correct[method] += sum(model.predict(images[i])[0] == labels[i] for i in range(fold, len(images), 5))
    return [count / len(images) for count in correct.values()]


job = json.load(sys.stdin)
json.dump({"write": write, "read": read, "folds": folds}[job.pop("task")](**job), sys.stdout)
