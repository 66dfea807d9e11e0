"""A model file's two graphs, ready to run on the best engine at hand."""

from __future__ import annotations

import numpy as np

from pw_siamfc_ros.inference.engines import compile_graph, usable_engines
from pw_siamfc_ros.inference.model_file import ModelError, find_model, read_model


class CompiledModel:
    def __init__(self, name: str, engine: str, threads: int, *, is_snapper: bool) -> None:
        self.path = find_model(name)
        file, faults = read_model(self.path), []
        self.geometry = file.geometry
        if self.geometry.is_snappers != is_snapper:
            wanted, given = ("snap_model", "model") if is_snapper else ("model", "snap_model")
            raise ModelError(f"{self.path} cannot be the {wanted}: it is made to be the {given}")
        for candidate in usable_engines(engine):
            try:
                self._template = compile_graph(file.template_graph, candidate, threads, exact=True)
                self._search = compile_graph(file.search_graph, candidate, threads, exact=True)
                self._try_out()
            except Exception as error:  # ONNX Runtime's errors share no narrower base
                faults.append(f"{candidate} cannot run {self.path}: {' '.join(str(error).split())}")
            else:
                self.engine = f"{candidate} {file.precision}"
                return
        raise ModelError("; ".join(faults))

    def _try_out(self) -> None:
        """Graphs that do not fit each other or their description should fail now, and not on the first target."""
        sides = self.geometry.template_size, self.geometry.search_size
        template, search = (np.full((1, side, side, 3), 114, np.uint8) for side in sides)
        scores = self._search(search, *self._template(template))[0]
        if scores.shape != (self.geometry.cells**2,) or not np.isfinite(scores).all():
            raise ValueError(f"it does not give {self.geometry.cells} x {self.geometry.cells} finite scores")
