"""The picker's window: a picture to drag a box on, and a line of text. Needs no ROS."""

from __future__ import annotations

import tkinter as tk
from collections.abc import Callable

import cv2
import numpy as np

from pw_siamfc_ros.tracking import Box

TITLE = "pw_siamfc_ros picker"
LEAST_DRAG_PX = 4  # anything smaller is a click


class PickerWindow:
    """`on_box` gets fractions of the picture's width and height."""

    def __init__(
        self, on_press: Callable[[], None], on_box: Callable[[Box], None], on_stop: Callable[[], None]
    ) -> None:
        try:
            self._root = tk.Tk()
        except tk.TclError as error:
            raise OSError(f"no window can be opened: {error}") from None
        self._on_press, self._on_box = on_press, on_box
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
        self._canvas.bind("<ButtonPress-3>", lambda _: on_stop())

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
        width, height = self._photo.width(), self._photo.height()
        dragged = Box(min(x, event.x), min(y, event.y), abs(event.x - x), abs(event.y - y))
        box = dragged.intersection(Box(0, 0, width, height))
        if min(box.width, box.height) >= LEAST_DRAG_PX:
            self._on_box(Box(box.x / width, box.y / height, box.width / width, box.height / height))
