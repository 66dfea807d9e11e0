"""One target, from the frame it was picked in onwards. `update` is the algorithm."""

from __future__ import annotations

from itertools import cycle

from pw_siamfc_ros.imaging.analysed_frame import AnalysedFrame, CameraMotion
from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.imaging.colour_histogram import colour_histogram
from pw_siamfc_ros.imaging.frame import Frame
from pw_siamfc_ros.inference.model import Model
from pw_siamfc_ros.tracking.appearance import Appearance
from pw_siamfc_ros.tracking.association import (
    Hypothesis,
    associate,
    chance_on_target,
    continue_hypothesis,
    remaining_doubt,
)
from pw_siamfc_ros.tracking.candidates import Candidate
from pw_siamfc_ros.tracking.distractors import Distractors
from pw_siamfc_ros.tracking.motion import Estimate, share_after
from pw_siamfc_ros.tracking.redetection import Redetection
from pw_siamfc_ros.tracking.result import Result, State
from pw_siamfc_ros.tracking.searcher import Searcher
from pw_siamfc_ros.tracking.settings import Settings
from pw_siamfc_ros.tracking.tuning import Tuning
from pw_siamfc_ros.tracking.verification import is_verification_due, verify


class Track:
    def __init__(self, model: Model, first: AnalysedFrame, box: Box, tuning: Tuning) -> None:
        self._tuning, self._frame_size = tuning, (first.frame.width, first.frame.height)
        self._searcher = Searcher(model, first, box, tuning)
        histogram = colour_histogram(self._searcher.first_patch, tuning.appearance.surroundings_weight)
        self._appearance = Appearance(self._searcher.template(first.frame, box), histogram, tuning.appearance)
        self._distractors = Distractors(tuning)
        self._confirmed = Hypothesis(Estimate.at(box))  # goes on from the last sighting
        self._tentative: Hypothesis | None = None  # is followed in its place, but not yet believed
        self._redetection: Redetection | None = None  # while the target is unseen
        self._first_box = self._usual_box = box
        self._zooms = cycle((1.0, tuning.verification.closer_zoom))

    def update(self, analysed: AnalysedFrame, elapsed_s: float, settings: Settings) -> Result:
        # Predict from each object's own motion and the camera's.
        tuning, frame, camera = self._tuning, analysed.frame, analysed.camera
        hypotheses = self._predict(elapsed_s, camera)
        followed, was_tracking = hypotheses[0].estimate, self._redetection is None
        verifying = is_verification_due(hypotheses[0], tuning)

        # Search there and, while the target is unseen, in the likeliest other places.
        candidates = self._search(analysed, followed.box, elapsed_s, settings.searches - verifying)

        # Follow the candidate that fits best in appearance, place and shape.
        match = associate([(each, self._evidence(each, followed)) for each in candidates], hypotheses, tuning)
        if match is None:
            return self._unseen(None, 0.0, settings)
        hypothesis, agreed = continue_hypothesis(match, elapsed_s, camera, tuning), False
        hypothesis = hypothesis._replace(estimate=hypothesis.estimate.inside(*self._frame_size))
        if verifying:
            opinions = self._second_opinions(frame, hypothesis.estimate)
            hypothesis, agreed = verify(hypothesis, match.candidate.score, opinions, tuning.verification)

        # Believe it only if it scores well, and has paid off the doubt of any gap or jump.
        score = chance_on_target(match, tuning.association)
        least_score = settings.keep_score if was_tracking else settings.resume_score
        if score < least_score or hypothesis.doubt >= tuning.association.confirmed_doubt_log_odds:
            doubt = remaining_doubt(hypothesis.doubt, match, elapsed_s, tuning.association)
            if doubt < tuning.appearance.learning_doubt_log_odds:
                self._appearance.learn_colours(match.candidate, elapsed_s, sure=False)
            return self._unseen(hypothesis._replace(doubt=doubt), score, settings)
        target = self._steady_size(hypothesis.estimate, elapsed_s)
        self._confirmed, self._tentative, self._redetection = Hypothesis(target, 0.0, *hypothesis[2:]), None, None

        # Learn from the sighting. The template takes in only a lone target that the first template agrees with.
        self._appearance.learn_colours(match.candidate, elapsed_s, sure=True)
        is_sure = was_tracking and score > tuning.appearance.sure_chance
        is_alone = is_sure and self._distractors.note(candidates, match.candidate, camera)
        if verifying:
            view = self._searcher.template(frame, target.box) if agreed and is_alone else None
            self._appearance.learn_template(view, settings.template_update)
        return Result(target.box, score, State.TRACKING, 0.0)

    def _predict(self, elapsed_s: float, camera: CameraMotion) -> list[Hypothesis]:
        """The one that is being followed comes first."""
        tuning = self._tuning
        if camera.is_cut:  # predictions and past searches are void, and the last place is the best guess
            estimate = Estimate.at(self._usual_box)._replace(unseen_s=self._confirmed.estimate.unseen_s)
            self._confirmed = Hypothesis.stranger(estimate, tuning.association.max_doubt_log_odds, tuning)
            self._tentative, self._redetection = (
                None,
                Redetection(self._frame_size, self._usual_box, tuning.redetection),
            )
        hypotheses = [
            Hypothesis(
                estimate.predicted(elapsed_s, camera, tuning.motion).inside(*self._frame_size),
                doubt,
                score,
                age_s + elapsed_s,
            )
            for estimate, doubt, score, age_s in filter(None, (self._tentative, self._confirmed))
        ]
        self._confirmed = hypotheses[-1]
        self._distractors.predict(elapsed_s, camera)
        return hypotheses

    def _search(self, analysed: AnalysedFrame, expected: Box, elapsed_s: float, extra_count: int) -> list[Candidate]:
        frame, kernels, least = analysed.frame, self._appearance.kernels, self._tuning.candidates
        self._searcher.notice_motion(frame)
        candidates = self._searcher.search(frame, expected, kernels, least.predicted_score)
        if self._redetection:
            self._redetection.advance(elapsed_s, expected)
            colours = self._appearance.colour_shares()
            for place in self._redetection.places(extra_count, self._confirmed.estimate, analysed, colours):
                candidates += self._searcher.search(frame, place, kernels, least.elsewhere_score)
        return candidates

    def _evidence(self, candidate: Candidate, followed: Estimate) -> float:
        similarity = self._appearance.colour_similarity(candidate)
        penalty = self._distractors.penalty(candidate, similarity, followed)
        return self._appearance.evidence(candidate.score, similarity) - penalty

    def _second_opinions(self, frame: Frame, target: Estimate) -> list[Candidate]:
        zoom, least_score = next(self._zooms), self._tuning.candidates.elsewhere_score
        around = Box.around(target.x, target.y, target.width * zoom, target.height * zoom)
        return self._searcher.search(frame, around, self._appearance.first_kernels, least_score)

    def _unseen(self, tentative: Hypothesis | None, score: float, settings: Settings) -> Result:
        self._tentative, usual = tentative, self._usual_box
        if self._redetection is None:
            self._redetection = Redetection(self._frame_size, usual, self._tuning.redetection)
            estimate = self._confirmed.estimate._replace(width=usual.width, height=usual.height)
            self._confirmed = self._confirmed._replace(estimate=estimate)
        unseen_s = self._confirmed.estimate.unseen_s
        state = State.COASTING if unseen_s <= settings.coast_s else State.LOST
        return Result((tentative or self._confirmed).estimate.box, score, state, unseen_s)

    def _steady_size(self, target: Estimate, elapsed_s: float) -> Estimate:
        """Notes the size to go back to after a loss, and draws the present one towards the first."""
        tuning, first = self._tuning.size, self._first_box
        usual = self._usual_box.towards(target.box, share_after(elapsed_s, tuning.usual_lag_s))
        self._usual_box = Box.around(target.x, target.y, usual.width, usual.height)
        share, most = share_after(elapsed_s, tuning.first_lag_s), tuning.first_pull_factor
        width = target.width * min(max(first.width / target.width, 1 / most), most) ** share
        height = target.height * min(max(first.height / target.height, 1 / most), most) ** share
        return Estimate(target.x, target.y, width, height, *target[4:])
