"""One target, from the frame it was picked in onwards. `update` is the algorithm."""

from __future__ import annotations

from itertools import cycle

import cv2
import numpy as np

from pw_siamfc_ros.tracking.appearance import Appearance
from pw_siamfc_ros.tracking.belief import MAX_DOUBT, Lead, Match, best_match
from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.camera_motion import CameraMotion, Shift
from pw_siamfc_ros.tracking.candidates import Candidate, find_candidates
from pw_siamfc_ros.tracking.estimate import Estimate, share_after
from pw_siamfc_ros.tracking.frame import Frame, crop_frame
from pw_siamfc_ros.tracking.look_alikes import LookAlikes
from pw_siamfc_ros.tracking.model import Kernels, Model
from pw_siamfc_ros.tracking.result import Result, State
from pw_siamfc_ros.tracking.scan import Scan
from pw_siamfc_ros.tracking.settings import Settings
from pw_siamfc_ros.tracking.signature import PATCH_SIDE, patch_region, signature
from pw_siamfc_ros.tracking.standstill import Standstill

# Network scores, where a target typically has 1.
_FAINT, _WORTH_A_LOOK, _RIVAL, _AGREES, _CORRECTS = 0.03, 0.13, 0.25, 0.31, 0.47
_SURE_OF_RIVALS, _SURE_TO_LEARN = 0.0, 0.5  # evidence
_TOUCHING, _SAME_BOX = 0.15, 0.6  # overlaps
_REVIEW_EVERY_S = 0.29
_REVIEW_ZOOMS = (1.0, 0.8)  # boxes err by swelling, so look closer as well
_CORRECTING_SHARE = 0.5
_USUAL_SIZE_LAG_S, _FIRST_SIZE_LAG_S = 1.0, 10.0


class Track:
    def __init__(self, model: Model, frame: Frame, box: Box) -> None:
        self._model, self._camera = model, CameraMotion(frame)
        self._fill = cv2.mean(self._camera.thumbnail)[:3]
        patch = self._patch(frame, box)
        self._appearance = Appearance(model.template(frame, box, self._fill), signature(patch))
        self._look_alikes = LookAlikes()
        self._standstill: Standstill | None = Standstill(box, patch)
        # `_sighted` goes on from the last sure sighting. `_lead` is what is being followed: the same, or a suspect.
        self._sighted = self._lead = Lead(Estimate.at(box))
        self._scan: Scan | None = None  # while the target is unseen
        self._first_box = self._usual_box = box
        self._unreviewed_s, self._review_zooms = 0.0, cycle(_REVIEW_ZOOMS)

    def update(self, frame: Frame, elapsed_s: float, settings: Settings) -> Result:
        was_tracking = self._scan is None

        # Predict from each object's own motion and the camera's.
        camera = self._camera.advance(frame)
        leads = self._predict(frame, elapsed_s, camera)
        if self._standstill and not self._standstill.lasts(self._patch(frame, self._first_box)):
            self._standstill = None

        # Search there and, while the target is unseen, in the likeliest other places.
        expected, kernels = self._lead.estimate.box, self._appearance.kernels
        candidates = self._search(frame, expected, kernels, _FAINT)
        if self._scan:
            self._scan.advance(elapsed_s, expected)
            colours = self._appearance.colour_shares()
            for place in self._scan.places(settings.searches, self._sighted.estimate, self._camera.thumbnail, colours):
                candidates += self._search(frame, place, kernels, _WORTH_A_LOOK)

        # Follow the candidate that fits best in looks, place and shape.
        match = best_match([(candidate, self._looks(candidate)) for candidate in candidates], leads)
        if match is None:
            self._lead = self._sighted
            return self._unseen(frame, 0.0, settings)
        lead = self._lead = match.continued(elapsed_s, camera)
        lead.estimate.keep_inside(frame.width, frame.height)

        # Believe it only if it scores well and has paid off the doubt of any gap or jump.
        needed = settings.keep_score if was_tracking else settings.resume_score
        if match.score < needed or lead.doubt >= MAX_DOUBT / 2:
            lead.doubt = match.remaining(lead.doubt, elapsed_s)
            if lead.doubt < 1:
                self._appearance.learn_colours(match.candidate, elapsed_s, sure=False)
            return self._unseen(frame, match.score, settings)
        self._sighted, self._scan, lead.doubt = lead, None, 0.0

        # Learn from the sighting.
        self._appearance.learn_colours(match.candidate, elapsed_s, sure=True)
        self._steady_size(elapsed_s)
        if was_tracking:
            crowded = self._note_rivals(candidates, match, camera)
            self._unreviewed_s += elapsed_s
            if self._unreviewed_s >= _REVIEW_EVERY_S:
                self._review(frame, match, settings, may_learn=match.evidence > _SURE_TO_LEARN and not crowded)
        return Result(lead.estimate.box, match.score, State.TRACKING, 0.0)

    def _predict(self, frame: Frame, elapsed_s: float, camera: Shift) -> list[Lead]:
        if camera.new_view:  # predictions and past searches are void, and the last place is the best guess
            estimate = Estimate.at(self._usual_box)
            estimate.unseen_s = self._sighted.estimate.unseen_s
            self._sighted = self._lead = Lead(estimate, MAX_DOUBT)
            self._scan = Scan((frame.width, frame.height), self._usual_box)
        leads = [self._lead] if self._lead is self._sighted else [self._lead, self._sighted]
        for lead in leads:
            lead.estimate.predict(elapsed_s, camera)
            lead.estimate.keep_inside(frame.width, frame.height)
        self._look_alikes.predict(elapsed_s, camera)
        return leads

    def _search(self, frame: Frame, around: Box, kernels: Kernels, min_score: float) -> list[Candidate]:
        found = find_candidates(self._model.search(frame, around, kernels, self._fill), around, min_score)
        if self._standstill:
            found = list(map(self._standstill.hold, found))
        return [
            each for each in found if 0 <= each.box.centre[0] <= frame.width and 0 <= each.box.centre[1] <= frame.height
        ]

    def _patch(self, frame: Frame, box: Box) -> np.ndarray:
        return crop_frame(frame, patch_region(box), PATCH_SIDE, self._fill)

    def _looks(self, candidate: Candidate) -> float:
        likeness = self._appearance.likeness(candidate)
        return self._appearance.evidence(candidate) - self._look_alikes.penalty(
            candidate, likeness, self._lead.estimate
        )

    def _unseen(self, frame: Frame, score: float, settings: Settings) -> Result:
        sighted = self._sighted.estimate
        if self._scan is None:
            self._scan = Scan((frame.width, frame.height), self._usual_box)
            # The last boxes before a loss are often of a half-hidden target.
            sighted.width, sighted.height = self._usual_box.width, self._usual_box.height
        state = State.COASTING if sighted.unseen_s <= settings.coast_s else State.LOST
        return Result(self._lead.estimate.box, score, state, sighted.unseen_s)

    def _steady_size(self, elapsed_s: float) -> None:
        """Errors of size add up from frame to frame, so the size leans slightly towards the first."""
        target, usual = self._sighted.estimate, self._usual_box
        share = share_after(elapsed_s, _USUAL_SIZE_LAG_S)
        width, height = (
            usual.width + (target.width - usual.width) * share,
            usual.height + (target.height - usual.height) * share,
        )
        self._usual_box = Box.around(target.x, target.y, width, height)
        lean = share_after(elapsed_s, _FIRST_SIZE_LAG_S)
        target.width *= (self._first_box.width / target.width) ** lean
        target.height *= (self._first_box.height / target.height) ** lean

    def _note_rivals(self, candidates: list[Candidate], match: Match, camera: Shift) -> bool:
        """Remember the other strong candidates as look-alikes. Returns whether one touches the target."""
        crowded = False
        for rival in candidates:
            if rival is not match.candidate and rival.score > _RIVAL:
                if rival.box.overlap(match.candidate.box) > _TOUCHING:
                    crowded = True
                elif match.evidence > _SURE_OF_RIVALS:
                    self._look_alikes.note(rival, camera)
        return crowded

    def _review(self, frame: Frame, match: Match, settings: Settings, *, may_learn: bool) -> None:
        """Search with the first template alone, which cannot have drifted. Learn only a box that it agrees with."""
        self._unreviewed_s, target, zoom = 0.0, self._sighted.estimate, next(self._review_zooms)
        box = target.box
        around = Box.around(target.x, target.y, box.width * zoom, box.height * zoom)
        opinions = [
            (each.score * each.box.intersection(box).area / min(each.box.area, box.area), each.box)
            for each in self._search(frame, around, self._appearance.first_kernels, _WORTH_A_LOOK)
        ]
        score, seen = max(opinions, default=(0.0, box))
        if score > _CORRECTS:
            share = _CORRECTING_SHARE * min(score / match.candidate.score, 1)
            corrected = Box(*(old + (new - old) * share for old, new in zip(box, seen, strict=True)))
            (target.x, target.y), target.width, target.height = corrected.centre, corrected.width, corrected.height
        agrees = may_learn and score > _AGREES and seen.overlap(box) > _SAME_BOX
        view = self._model.template(frame, target.box, self._fill) if agrees else None
        self._appearance.learn_template(view, settings.template_update)
