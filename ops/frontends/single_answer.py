"""One answer, for a script: standard output gets nothing else."""

import sys

from tandem.ops.frontends.conversation import Conversation


def print_answer(conversation: Conversation, message: str) -> None:
    _, pieces = conversation.ask(message)
    is_reasoning = is_mid_line = is_cut_off = False
    try:
        for piece in pieces:
            if piece.reasoning:
                print(piece.reasoning, end="", file=sys.stderr, flush=True)
                is_reasoning = True
            if piece.content:
                if is_reasoning:
                    print(file=sys.stderr, flush=True)
                print(piece.content, end="", flush=True)
                is_reasoning, is_mid_line = False, not piece.content.endswith("\n")
            is_cut_off |= piece.is_cut_off
    finally:
        if is_reasoning:
            print(file=sys.stderr)
        if is_mid_line:
            print(flush=True)
    if is_cut_off:
        print("tandem: The answer was cut off, by --max-tokens or by the end of the context.", file=sys.stderr)
