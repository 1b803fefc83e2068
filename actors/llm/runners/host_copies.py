"""Copies from the device to main memory, for a thread that does not compute."""

from collections.abc import Callable

import torch
from torch import Tensor


class HostCopies:
    def __init__(self, device: torch.device) -> None:
        self._stream = torch.cuda.Stream(device) if device.type == "cuda" else None

    def later(self, content: Tensor) -> Callable[[], bytes]:
        """`content` is bytes that nothing will change, though the device may not have written them yet."""
        written = torch.cuda.current_stream().record_event() if self._stream else None

        def fetch() -> bytes:
            if written:
                written.synchronize()
            if self._stream is None:
                return content.cpu().numpy().tobytes()
            with torch.cuda.stream(self._stream):  # so that no step queues behind the copy
                return content.cpu().numpy().tobytes()

        return fetch
