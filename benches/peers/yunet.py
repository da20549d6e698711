"""OpenCV's YuNet on some photos, and with an embedder, SFace on each face. Reads JSON, and prints JSON."""

import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import cv2

SIDE, SCORE = 640, 0.6
job = json.load(sys.stdin)
models = threading.local()


def boxes_in(path):
    if not hasattr(models, "detector"):
        models.detector = cv2.FaceDetectorYN.create(job["detector"], "", (SIDE, SIDE), SCORE)
        models.embedder = "embedder" in job and cv2.FaceRecognizerSF.create(job["embedder"], "")
    photo = cv2.imread(path)
    scale = min(1, SIDE / max(photo.shape))
    small = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    models.detector.setInputSize(small.shape[1::-1])
    found = models.detector.detect(small)[1]
    faces = [] if found is None else found / scale
    if models.embedder:
        for face in faces:
            models.embedder.feature(models.embedder.alignCrop(photo, face))
    return [dict(zip(("x", "y", "width", "height"), face[:4].tolist(), strict=True)) for face in faces]


start = time.perf_counter()
with ThreadPoolExecutor(job.get("threads", 1)) as pool:
    boxes = list(pool.map(boxes_in, job["paths"]))
print(json.dumps({"boxes": boxes, "seconds": time.perf_counter() - start}))
