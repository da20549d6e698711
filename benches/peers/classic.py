"""OpenCV's recognizers and scikit-learn's PCA: their answers and their time, on one thread."""

import json
import statistics
import sys
import time

import cv2
import numpy as np

CREATE = {
    "eigenfaces": cv2.face.EigenFaceRecognizer_create,
    "fisherfaces": cv2.face.FisherFaceRecognizer_create,
    "lbph": cv2.face.LBPHFaceRecognizer_create,
}


def read(samples):
    return [cv2.imread(path, cv2.IMREAD_GRAYSCALE) for path, _ in samples], np.array([label for _, label in samples])


def median_ms(work, runs):
    work()
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def run(method, train, test, timed=False, components=None):
    (images, labels), (probes, _) = read(train), read(test)
    if method == "pca":
        from sklearn.decomposition import PCA

        rows = np.array([image.ravel() for image in images], np.float32)
        return {"train": median_ms(lambda: PCA().fit(rows), 9)}
    model = CREATE[method](components) if components else CREATE[method]()
    model.train(images, labels)
    result = {"answers": [model.predict(probe) for probe in probes]}
    if timed:
        result["train"] = median_ms(lambda: CREATE[method]().train(images, labels), 5)
        result["predict"] = median_ms(lambda: [model.predict(probe) for probe in probes], 3) / len(probes)
    return result


cv2.setNumThreads(1)
json.dump([run(**job) for job in json.load(sys.stdin)], sys.stdout)
