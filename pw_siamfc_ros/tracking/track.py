"""One target, from the frame it was picked in onwards. `update` is the algorithm."""

from __future__ import annotations

import cv2

from pw_siamfc_ros.tracking.appearance import Appearance, evidence_of_looks
from pw_siamfc_ros.tracking.belief import MAX_DOUBT, Lead, best_match
from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.camera_motion import CameraMotion, Shift
from pw_siamfc_ros.tracking.candidates import Candidate
from pw_siamfc_ros.tracking.estimate import Estimate, share_after
from pw_siamfc_ros.tracking.frame import Frame
from pw_siamfc_ros.tracking.look_alikes import LookAlikes
from pw_siamfc_ros.tracking.model import Model
from pw_siamfc_ros.tracking.result import Result, State
from pw_siamfc_ros.tracking.review import Reviewer, is_due
from pw_siamfc_ros.tracking.scan import Scan
from pw_siamfc_ros.tracking.searcher import Searcher
from pw_siamfc_ros.tracking.settings import Settings
from pw_siamfc_ros.tracking.signature import signature

_FAINT, _WORTH_A_LOOK = 0.03, 0.13  # network scores, at the prediction and elsewhere
_SURE_SCORE = 0.65
_SLIGHT_DOUBT = 1.0
_USUAL_SIZE_LAG_S = 1.0


class Track:
    def __init__(self, model: Model, frame: Frame, box: Box) -> None:
        self._camera, self._frame_size = CameraMotion(frame), (frame.width, frame.height)
        self._searcher = Searcher(model, frame, box, fill=cv2.mean(self._camera.thumbnail)[:3])
        self._appearance = Appearance(self._searcher.template(box), signature(self._searcher.patch(box)))
        self._reviewer = Reviewer(self._searcher, self._appearance.kernels)
        self._look_alikes = LookAlikes()
        # `_sighted` goes on from the last sure sighting. `_lead` is what is being followed: the same, or a suspect.
        self._sighted = self._lead = Lead(Estimate.at(box))
        self._scan: Scan | None = None  # while the target is unseen
        self._first_box = self._usual_box = box

    def update(self, frame: Frame, elapsed_s: float, settings: Settings) -> Result:
        # Predict from each object's own motion and the camera's.
        camera = self._camera.advance(frame)
        leads = self._predict(elapsed_s, camera)
        was_tracking, reviewing = self._scan is None, is_due(self._lead)

        # Search there and, while the target is unseen, in the likeliest other places.
        self._searcher.turn_to(frame)
        expected, kernels = self._lead.estimate.box, self._appearance.kernels
        candidates = self._searcher.search(expected, kernels, _FAINT)
        if self._scan:
            self._scan.advance(elapsed_s, expected)
            count, colours = settings.searches - reviewing, self._appearance.colour_shares()
            for place in self._scan.places(count, self._sighted.estimate, self._camera.thumbnail, colours):
                candidates += self._searcher.search(place, kernels, _WORTH_A_LOOK)

        # Follow the candidate that fits best in looks, place and shape.
        match = best_match([(candidate, self._looks(candidate)) for candidate in candidates], leads)
        if match is None:
            self._lead = self._sighted
            return self._unseen(0.0, settings)
        lead = self._lead = match.continued(elapsed_s, camera)
        lead.estimate.keep_inside(*self._frame_size)
        agreed = reviewing and self._reviewer.review(lead, match.candidate.score)

        # Believe it only if it scores well, and has paid off the doubt of any gap or jump.
        if (
            match.score < (settings.keep_score if was_tracking else settings.resume_score)
            or lead.doubt >= MAX_DOUBT / 2
        ):
            lead.doubt = match.remaining(lead.doubt, elapsed_s)
            if lead.doubt < _SLIGHT_DOUBT:
                self._appearance.learn_colours(match.candidate, elapsed_s, sure=False)
            return self._unseen(match.score, settings)
        self._sighted, self._scan, lead.doubt = lead, None, 0.0

        # Learn from the sighting. The template takes in only a lone target that the first template agrees with.
        self._appearance.learn_colours(match.candidate, elapsed_s, sure=True)
        self._steady_size(lead.estimate, elapsed_s)
        alone = (
            was_tracking and match.score > _SURE_SCORE and self._look_alikes.note(candidates, match.candidate, camera)
        )
        if reviewing:
            view = self._searcher.template(lead.estimate.box) if agreed and alone else None
            self._appearance.learn_template(view, settings.template_update)
        return Result(lead.estimate.box, match.score, State.TRACKING, 0.0)

    def _predict(self, elapsed_s: float, camera: Shift) -> list[Lead]:
        if camera.new_view:  # predictions and past searches are void, and the last place is the best guess
            estimate = Estimate.at(self._usual_box)
            estimate.unseen_s = self._sighted.estimate.unseen_s
            self._sighted = self._lead = Lead.stranger(estimate, MAX_DOUBT)
            self._scan = Scan(self._frame_size, self._usual_box)
        leads = [self._lead] if self._lead is self._sighted else [self._lead, self._sighted]
        for lead in leads:
            lead.unreviewed_s += elapsed_s
            lead.estimate.predict(elapsed_s, camera)
            lead.estimate.keep_inside(*self._frame_size)
        self._look_alikes.predict(elapsed_s, camera)
        return leads

    def _looks(self, candidate: Candidate) -> float:
        likeness = self._appearance.likeness(candidate)
        penalty = self._look_alikes.penalty(candidate, likeness, self._lead.estimate)
        return evidence_of_looks(candidate.score, likeness) - penalty

    def _unseen(self, score: float, settings: Settings) -> Result:
        sighted = self._sighted.estimate
        if self._scan is None:
            self._scan = Scan(self._frame_size, self._usual_box)
            # The last boxes before a loss are often of a half-hidden target.
            sighted.width, sighted.height = self._usual_box.width, self._usual_box.height
        state = State.COASTING if sighted.unseen_s <= settings.coast_s else State.LOST
        return Result(self._lead.estimate.box, score, state, sighted.unseen_s)

    def _steady_size(self, target: Estimate, elapsed_s: float) -> None:
        usual = self._usual_box.towards(target.box, share_after(elapsed_s, _USUAL_SIZE_LAG_S))
        self._usual_box = Box.around(target.x, target.y, usual.width, usual.height)
        target.lean_towards(self._first_box, elapsed_s)
