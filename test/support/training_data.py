"""Synthetic training data in the forms that users bring."""

import base64
import json
import zipfile

import cv2
import numpy as np

from pw_siamfc_ros.simulation.scene import Scene

FRAMES = 6


def views(seed):
    scene = Scene(320, 240, 90, vehicle_px=40, seed=seed)
    return [(scene.frame(index), list(scene.box(index))) for index in range(0, 90, 90 // FRAMES)]


def write_pack(path, seed, kind=0):
    mask = base64.b64encode(np.packbits(np.ones((64, 64), bool))).decode()
    with zipfile.ZipFile(path, "w") as pack:
        tiles = []
        for index, (image, box) in enumerate(views(seed)):
            pack.writestr(f"{index}.webp", cv2.imencode(".webp", image, [cv2.IMWRITE_WEBP_QUALITY, 90])[1].tobytes())
            labels = {"boxes": [["car", box]], "masks": [["car", box, mask]]}
            tiles.append({"image": f"{index}.webp", "kind": kind, "weight": 1, "frame": index, **labels})
        pack.writestr("tiles.json", json.dumps(tiles))
    return path


def write_images(folder, images, names):
    folder.mkdir(parents=True)
    for image, name in zip(images, names, strict=True):
        cv2.imwrite(str(folder / name), image)


def write_sequence(folder, seed, images_in="."):
    images, boxes = zip(*views(seed), strict=True)
    write_images(folder / images_in, images, [f"{index + 1:08}.jpg" for index in range(FRAMES)])
    np.savetxt(folder / "groundtruth.txt", boxes, delimiter=",")
    return folder


def write_coco(folder, seed):
    images, boxes = zip(*views(seed), strict=True)
    write_images(folder / "images", images, [f"{index}.jpg" for index in range(FRAMES)])
    labels = {
        "images": [{"id": index, "file_name": f"{index}.jpg"} for index in range(FRAMES)],
        "annotations": [{"image_id": index, "bbox": box} for index, box in enumerate(boxes)],
    }
    (folder / "labels.json").write_text(json.dumps(labels))
    return folder / "labels.json"


def write_lasot(root, name):
    folder = write_sequence(root / name.partition("-")[0] / name, 0, "img")
    for labels in ("full_occlusion.txt", "out_of_view.txt"):
        (folder / labels).write_text(",".join("0" * FRAMES))
    return folder
