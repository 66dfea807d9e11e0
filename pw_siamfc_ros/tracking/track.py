"""One target, from the frame it was picked in onwards. `update` is the algorithm."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle

from pw_siamfc_ros.imaging.analysed_frame import AnalysedFrame
from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.imaging.camera_motion import CameraMotion
from pw_siamfc_ros.imaging.colour_histogram import colour_histogram
from pw_siamfc_ros.imaging.frame import Frame
from pw_siamfc_ros.inference.model import Kernels, Model, Response
from pw_siamfc_ros.tracking.association import (
    Hypothesis,
    absence_bar,
    associate,
    chance_on_target,
    continue_hypothesis,
    may_be_a_neighbour,
    remaining_doubt,
    strangeness,
)
from pw_siamfc_ros.tracking.candidates import Candidate, Peak
from pw_siamfc_ros.tracking.colours import Colours
from pw_siamfc_ros.tracking.exposure import Exposure
from pw_siamfc_ros.tracking.motion import Estimate, share_after
from pw_siamfc_ros.tracking.redetection import Redetection
from pw_siamfc_ros.tracking.result import Result, State
from pw_siamfc_ros.tracking.rivals import Rival, is_taken
from pw_siamfc_ros.tracking.searcher import Searcher
from pw_siamfc_ros.tracking.settings import Settings
from pw_siamfc_ros.tracking.templates import Templates
from pw_siamfc_ros.tracking.tuning import Tuning
from pw_siamfc_ros.tracking.verification import is_verification_due, verify


class Track:
    def __init__(self, model: Model, first: AnalysedFrame, box: Box, tuning: Tuning) -> None:
        self._tuning, self._geometry = tuning, model.geometry
        self._frame_size, self._exposure = (first.frame.width, first.frame.height), Exposure(first, box)
        frame, fill = self._exposure.show(first), self._exposure.fill
        self._templates = Templates(model, frame, box, fill, tuning.template)
        self._searcher = Searcher(model, frame, box, self._templates.first, fill, tuning)
        self._colours = Colours(colour_histogram(self._searcher.first_patch, tuning.colour.surroundings_weight))
        self._last_seen, self._seen_overview = Estimate.at(box), first.overview
        self._confirmed = Hypothesis(self._last_seen)  # goes on from the last sighting
        self._tentative: Hypothesis | None = None  # is followed in its place, but not yet believed
        self._redetection: Redetection | None = None  # while the target is unseen
        self._unseen_s, self._was_cut = 0.0, False  # since the last sighting
        self._zooms = cycle((1.0, tuning.verification.closer_zoom))

    def as_rival(self, elapsed_s: float, camera: CameraMotion) -> Rival:
        published = self._confirmed if self._unseen_s else self._tentative or self._confirmed
        return Rival(published.estimate.predicted(elapsed_s, camera, self._tuning.motion), self._colours)

    def update(
        self, analysed: AnalysedFrame, elapsed_s: float, settings: Settings, rivals: Sequence[Rival] = ()
    ) -> Result:
        # See through a change of light and roll, and predict from the object's own motion and the camera's.
        tuning, frame, was_seen = self._tuning, self._exposure.show(analysed), not self._unseen_s
        camera = CameraMotion() if self._is_false_jump(frame, analysed.camera) else analysed.camera
        self._templates.follow(camera)
        hypotheses = self._predict(elapsed_s, camera, analysed.is_cut)
        expected, is_unbroken = hypotheses[0].estimate.box, self._redetection is None
        if is_unbroken or self._unseen_s > tuning.camera.light_held_s:
            self._exposure.relax(analysed, expected, share_after(elapsed_s, tuning.camera.light_lag_s))
        verifying = is_verification_due(hypotheses[0], tuning)

        # Search there and, while the target is unseen, in the likeliest other places.
        self._searcher.notice_motion(frame)
        candidates, response = self._searcher.search(frame, expected, self._templates.current)
        if verifying:  # to learn from, after the next search has overwritten them
            response = response._replace(features=response.features.copy())
        for place in self._other_places(analysed, expected, elapsed_s, settings.searches - verifying):
            candidates += self._searcher.search(frame, place, self._templates.current)[0]

        # Follow the candidate that fits best in appearance, place and shape, of those that no other track has.
        own = Rival(hypotheses[0 if was_seen else -1].estimate, self._colours)
        candidates = [each for each in candidates if not is_taken(each, own, rivals, tuning)]
        coloured = [(each, self._colours.similarity(each.histogram)) for each in candidates]
        if (match := associate(coloured, hypotheses, is_unbroken, tuning)) is None:
            return self._unseen(None, 0.0, settings)
        hypothesis = continue_hypothesis(match, camera, tuning)
        hypothesis = hypothesis._replace(estimate=hypothesis.estimate.inside(*self._frame_size))
        # Another track's object in the box would mislead the first template, and be learnt.
        verifying = verifying and not any(rival.touches(hypothesis.estimate.box, tuning) for rival in rivals)
        if verifying:
            hypothesis = verify(hypothesis, self._second_opinions(frame, hypothesis.estimate), tuning.verification)
        if any(rival.has_sighted(hypothesis.estimate.box) for rival in rivals):
            return self._unseen(None, 0.0, settings)

        # Believe it only if it scores well for so long an absence, and has paid off the doubt of any gap or jump.
        # The doubt of probation is only a handicap against the target's own return.
        bar = -match.hypothesis.doubt if was_seen and not analysed.is_cut else self._absence_bar(analysed)
        score = chance_on_target(match, bar, tuning.association)
        least_score = settings.keep_score if was_seen else settings.resume_score
        if score < least_score or hypothesis.doubt >= tuning.association.confirmed_doubt_log_odds:
            merit = match.appearance - bar - tuning.association.convincing_log_odds
            doubt = remaining_doubt(hypothesis.doubt, merit, elapsed_s, tuning.association)
            return self._unseen(hypothesis._replace(doubt=doubt), score, settings)
        self._unseen_s, box = 0.0, hypothesis.estimate.box
        if not (is_unbroken or self._was_cut) and may_be_a_neighbour(box, self._confirmed.estimate, tuning.association):
            self._tentative = hypothesis._replace(doubt=tuning.association.probation_log_odds)
            return Result(box, score, State.TRACKING, 0.0)
        self._confirmed, self._last_seen = hypothesis._replace(doubt=0.0), hypothesis.estimate
        self._tentative, self._redetection, self._was_cut = None, None, False
        self._seen_overview = analysed.overview

        # Learn from the sighting.
        self._colours.learn(match.candidate.histogram, share_after(elapsed_s, tuning.colour.lag_s))
        if verifying and is_unbroken:
            self._learn_view(frame, match.candidate, response, settings.template_update)
        return Result(box, score, State.TRACKING, 0.0)

    def _is_false_jump(self, frame: Frame, camera: CameraMotion) -> bool:
        """Whether the target is plainly still as it was, though the picture seems to have zoomed or turned."""
        if not camera.is_jump:
            return False
        unmoved, moved = (
            self._best_score(frame, motion.moved_box(self._confirmed.estimate.box), self._templates.last_after(motion))
            for motion in (CameraMotion(), camera)
        )
        return unmoved > max(moved, self._tuning.camera.unmoved_score)

    def _best_score(self, frame: Frame, around: Box, kernels: Kernels) -> float:
        return max((each.score for each in self._searcher.look(frame, around, kernels)[0]), default=0.0)

    def _predict(self, elapsed_s: float, camera: CameraMotion, is_cut: bool) -> list[Hypothesis]:
        """The one that is being followed comes first."""
        tuning, confirmed = self._tuning, self._confirmed.estimate
        if camera.is_jump:
            self._last_seen = Estimate.at(camera.moved_box(self._last_seen.box)).inside(*self._frame_size)
        if is_cut:  # past searches are void, and so is a prediction after more than a burst of snow
            self._tentative, self._redetection, self._was_cut = None, self._new_redetection(), True
            if confirmed.unseen_s > tuning.motion.gap_s:
                estimate = Estimate(*self._last_seen[:3], unseen_s=confirmed.unseen_s)
                self._confirmed = self._confirmed._replace(estimate=estimate)
        hypotheses = [
            Hypothesis(
                estimate.predicted(elapsed_s, camera, tuning.motion).inside(*self._frame_size),
                doubt,
                familiarity,
                unverified_s + elapsed_s,
            )
            for estimate, doubt, familiarity, unverified_s in filter(None, (self._tentative, self._confirmed))
        ]
        self._confirmed, self._unseen_s = hypotheses[-1], self._unseen_s + elapsed_s
        return hypotheses

    def _other_places(self, analysed: AnalysedFrame, searched: Box, elapsed_s: float, count: int) -> list[Box]:
        if self._redetection is None:
            return []
        self._redetection.advance(elapsed_s, searched)
        thumbnail = self._exposure.levels.to_8_bits(analysed.thumbnail)
        target, colours = self._confirmed.estimate, self._colours.shares()
        return self._redetection.places(count, target, self._last_seen, thumbnail, colours)

    def _second_opinions(self, frame: Frame, target: Estimate) -> list[Peak]:
        zoom = next(self._zooms)
        around = Estimate(target.centre, target.width * zoom, target.height * zoom).box
        return self._searcher.look(frame, around, self._templates.first)[0]

    def _absence_bar(self, analysed: AnalysedFrame) -> float:
        view_change = analysed.overview.change_from(self._seen_overview)
        return absence_bar(self._confirmed.estimate.unseen_s, view_change, self._was_cut, self._tuning.association)

    def _learn_view(self, frame: Frame, candidate: Candidate, response: Response, recent_share: float) -> None:
        """A view that continues those before it becomes a template, which counts for more as the first one fails."""
        tuning, box = self._tuning, self._last_seen.box
        self._searcher.learn(response, box, tuning.verification.every_s)
        if candidate.learnt_score > tuning.template.continuing_score:
            self._templates.learn(frame, box)
        self._templates.weigh(min(recent_share * (1 + strangeness(self._confirmed.familiarity, tuning)), 1))

    def _unseen(self, tentative: Hypothesis | None, score: float, settings: Settings) -> Result:
        self._tentative, self._redetection = tentative, self._redetection or self._new_redetection()
        state = State.COASTING if self._unseen_s <= settings.coast_s else State.LOST
        return Result((tentative or self._confirmed).estimate.box, score, state, self._unseen_s)

    def _new_redetection(self) -> Redetection:
        return Redetection(self._frame_size, self._geometry, self._tuning.redetection)
