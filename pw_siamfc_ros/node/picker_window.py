"""The picker's window: a picture to click and drag on, and a line of text. Needs no ROS."""

from __future__ import annotations

import tkinter as tk
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from pw_siamfc_ros.tracking import Box

TITLE = "pw_siamfc_ros picker"
LEAST_DRAG_PX = 4  # anything smaller is a click
_SHIFT, _CONTROL = 0x1, 0x4  # in an event's state


class Gesture(NamedTuple):
    box: Box  # in fractions of the picture's width and height; a click has no size
    shift: bool
    control: bool


class PickerWindow:
    """`on_left` gets a click or a drag, and `on_right` a right-click."""

    def __init__(
        self, on_press: Callable[[], None], on_left: Callable[[Gesture], None], on_right: Callable[[Gesture], None]
    ) -> None:
        try:
            self._root = tk.Tk()
        except tk.TclError as error:
            raise OSError(f"no window can be opened: {error}") from None
        self._on_press, self._on_left = on_press, on_left
        self._corner: tuple[int, int] | None = None
        self._is_closed = False
        self.largest_picture = self._root.winfo_screenwidth() * 9 // 10, self._root.winfo_screenheight() * 8 // 10

        self._root.title(TITLE)
        self._root.resizable(False, False)
        self._root.protocol("WM_DELETE_WINDOW", lambda: setattr(self, "_is_closed", True))
        self._photo = tk.PhotoImage()
        self._canvas = tk.Canvas(width=640, height=360, background="black", highlightthickness=0, cursor="crosshair")
        self._canvas.create_image(0, 0, image=self._photo, anchor="nw")
        self._outline = self._canvas.create_rectangle(0, 0, 0, 0, outline="cyan", width=2, state="hidden")
        self._canvas.pack(anchor="nw")
        self._text = tk.Label(anchor="w", justify="left", wraplength=620, padx=6, pady=4)
        self._text.pack(fill="x")
        self._canvas.bind("<ButtonPress-1>", self._press)
        self._canvas.bind("<B1-Motion>", self._drag)
        self._canvas.bind("<ButtonRelease-1>", self._release)
        self._canvas.bind("<ButtonPress-3>", lambda event: on_right(self._gesture(Box(event.x, event.y, 0, 0), event)))

    @property
    def is_dragging(self) -> bool:
        return self._corner is not None

    def show(self, bgr: np.ndarray) -> None:
        height, width = bgr.shape[:2]
        self._photo.configure(data=cv2.imencode(".ppm", bgr)[1].tobytes(), format="ppm", width=width, height=height)
        self._canvas.configure(width=width, height=height)

    def say(self, text: str) -> None:
        self._text.configure(text=text)

    def handle_events(self) -> bool:
        """False once the user has closed the window."""
        self._root.update()
        return not self._is_closed

    def _press(self, event: tk.Event) -> None:
        if self._photo.width():
            self._corner = event.x, event.y
            self._on_press()

    def _drag(self, event: tk.Event) -> None:
        if self._corner:
            self._canvas.coords(self._outline, *self._corner, event.x, event.y)
            self._canvas.itemconfigure(self._outline, state="normal")

    def _release(self, event: tk.Event) -> None:
        if not self._corner:
            return
        (x, y), self._corner = self._corner, None
        self._canvas.itemconfigure(self._outline, state="hidden")
        dragged = Box(min(x, event.x), min(y, event.y), abs(event.x - x), abs(event.y - y))
        box = dragged.intersection(Box(0, 0, self._photo.width(), self._photo.height()))
        self._on_left(self._gesture(box if min(box[2:]) >= LEAST_DRAG_PX else Box(x, y, 0, 0), event))

    def _gesture(self, box: Box, event: tk.Event) -> Gesture:
        fractions = box.scaled(1 / max(self._photo.width(), 1), 1 / max(self._photo.height(), 1))
        return Gesture(fractions, bool(int(event.state) & _SHIFT), bool(int(event.state) & _CONTROL))
