"""Batches of template and search crops. A batch depends on its seed and number alone, so a run can resume."""

from __future__ import annotations

import math
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from pw_siamfc_ros.network.architecture import Architecture
from pw_siamfc_ros.training.catalogue import MASKED, Catalogue, Entry
from pw_siamfc_ros.training.composing import PASTED, PairComposer
from pw_siamfc_ros.training.degrading import degrade_pair
from pw_siamfc_ros.training.link import transmit_pair
from pw_siamfc_ros.training.overlays import overlay_pair
from pw_siamfc_ros.training.picks import PickComposer
from pw_siamfc_ros.training.pictures import Pictures, View
from pw_siamfc_ros.training.readable import Readable
from pw_siamfc_ros.training.sighting import Kind
from pw_siamfc_ros.training.sizes import draw_size
from pw_siamfc_ros.training.staging import Pair
from pw_siamfc_ros.training.warping import Pose, draw_scene


class Batch(NamedTuple):
    templates: Tensor  # (n, side, side, BGR) bytes
    searches: Tensor
    boxes: Tensor  # x, y, width, height, from the search's centre
    present: Tensor


class Pairs:
    def __init__(self, catalogue: Catalogue, largest: Architecture, batch: int, seed: str, cache_mb: int = 64) -> None:
        self.largest, self.batch, self.seed = largest, batch, seed
        self.pictures = Pictures(cache_mb)
        self.catalogue = Readable(catalogue, self.pictures)

    def __getitem__(self, number: int) -> Batch:
        random = Random(f"{self.seed}/{number}")
        geometry = draw_size(self.largest, random)
        pasted = [random.random() < PASTED for _ in range(self.batch)]
        entries = [self.catalogue.draw(random, MASKED if masked else None) for masked in pasted]
        views = [self.pictures.view(entry.sighting) for entry in entries]
        pairs = []
        for entry, view, is_pasted in zip(entries, views, pasted, strict=True):
            # The rest of the batch lends backgrounds and bystanders, as it is decoded already.
            others = [other for other, its in zip(views, entries, strict=True) if _apart(its, entry)]
            stage = geometry, random, others or [_blank(view)], entry.sighting.kind
            if self.largest.design.hinted:
                pairs.append(PickComposer(*stage).staged(view, is_pasted=is_pasted))
                continue
            later = self.pictures.view(self.catalogue.partner(entry, random))
            composer = PairComposer(*stage)
            template, search, box, present = (composer.pasted if is_pasted else composer.natural)(view, later)
            # A pasted target has no surroundings to tell a change of light from a look-alike in other colours.
            template, search = degrade_pair(template, search, random, same_light=is_pasted)
            overlay_pair(template, search, box, random)
            template, search, received = transmit_pair(template, search, random)
            pairs.append((template, search, box, present and received))
        return _stack(pairs)

    def plain(self, number: int, *, validation: bool) -> Batch:
        """Pairs as the tracker would cut them. `validation` takes them from that part of the data."""
        random, geometry, pairs = Random(f"plain/{number}"), self.largest.geometry, []
        for _ in range(self.batch):
            entry = self.catalogue.draw(random, Kind.VALIDATION if validation else None)
            view, later = self.pictures.view(entry.sighting), self.pictures.view(self.catalogue.partner(entry, random))
            if self.largest.design.hinted:
                pairs.append(PickComposer(geometry, random, [view], entry.sighting.kind).plain(view))
                continue
            shift, zoom = (random.uniform(-40, 40), random.uniform(-40, 40)), math.exp(random.gauss(0, 0.1))
            pose = Pose(geometry.context_size, shift, (zoom, zoom))
            template = draw_scene(view, Pose(geometry.context_size), geometry.template_size)
            pairs.append((template, draw_scene(later, pose, geometry.search_size), pose.place(later.box), True))
        return _stack(pairs)


def _apart(one: Entry, other: Entry) -> bool:
    """Whether neither picture can show the other's object."""
    first, second = one.sighting.picture, other.sighting.picture
    if one.sighting.kind == other.sighting.kind == Kind.VIDEO:
        return first.source != second.source
    return first != second


def _blank(view: View) -> View:
    """Stands in for the other pictures of a batch that was all drawn from one."""
    return view._replace(pixels=np.full_like(view.pixels, view.mean_colour), mask=None)


def _stack(pairs: list[Pair]) -> Batch:
    templates, searches, boxes, present = zip(*pairs, strict=True)
    crops = (torch.from_numpy(np.stack(crops)) for crops in (templates, searches))
    return Batch(next(crops), next(crops), torch.tensor(boxes, dtype=torch.float32), torch.tensor(present))
