"""Requests wait on the event loop, while another thread reads their texts together."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue

from fastapi import HTTPException, Request

from ...core.entities import Record
from ...core.messages import Message
from ...corpus.opening import read_examples
from ...corpus.source import ReadOptions

MOST_TEXTS, MOST_CHARACTERS = 10_000, 500_000
MOST_WAITING_REQUESTS, MOST_WAITING_CHARACTERS = 256, 1_000_000
# A long request queues this much at a time, so that short ones get their turn.
_TURN_CHARACTERS = 2_000
_BATCH_CHARACTERS = 10_000
_SECONDS_BETWEEN_LOOKS = 0.25
_SECONDS_TO_COME_BACK = 0.015

Predict = Callable[[list[Record]], Iterable[Record]]
_Turn = tuple[list[Record], Future[list[Record]]]


class Batcher:
    def __init__(self, predict: Predict) -> None:
        self._predict = predict
        self._turns: SimpleQueue[_Turn] = SimpleQueue()
        self._is_stopped = False
        self.requests = self._characters = self._expected = 0

    async def find(self, texts: Iterable[str], request: Request) -> list[Record]:
        records = [*map(Record, islice(texts, MOST_TEXTS + 1))]
        size = sum(len(record.text) for record in records)
        if len(records) > MOST_TEXTS or size > MOST_CHARACTERS:
            raise HTTPException(
                413,
                Message("web:request_too_large", texts=MOST_TEXTS, characters=MOST_CHARACTERS),
            )
        if (
            self.requests >= MOST_WAITING_REQUESTS
            or self._characters + size > MOST_WAITING_CHARACTERS
        ):
            raise HTTPException(
                429,
                Message(
                    "web:queue_full",
                    requests=MOST_WAITING_REQUESTS,
                    characters=MOST_WAITING_CHARACTERS,
                ),
                {"Retry-After": "5"},
            )
        records = [*read_examples(records, ReadOptions(labelled=False), "texts")]
        self.requests += 1
        self._characters += size
        try:
            turns = _in_turns(records)
            return [record for turn in turns for record in await self._wait_for(turn, request)]
        finally:
            self.requests -= 1
            self._characters -= size

    def work(self, is_wanted: Callable[[], bool]) -> None:
        try:
            while is_wanted():
                if turns := self._gather():
                    self._read(turns)
        finally:
            self._is_stopped = True

    async def _wait_for(self, records: list[Record], request: Request) -> list[Record]:
        future: Future[list[Record]] = Future()
        answer = asyncio.wrap_future(future)
        self._turns.put((records, future))
        try:
            while not answer.done():
                # A client that has left reads no answer, and the rest of its texts are let go.
                if self._is_stopped or await request.is_disconnected():
                    raise HTTPException(503, Message("web:stopping"))
                await asyncio.wait([answer], timeout=_SECONDS_BETWEEN_LOOKS)
            return answer.result()
        finally:
            answer.cancel()

    def _gather(self) -> list[_Turn]:
        """What came during one batch is the next, with the clients that come straight back.

        Without a moment's wait for those, they split into two groups, and each is a poor batch.
        """
        turns: list[_Turn] = []
        size, wait = 0, _SECONDS_BETWEEN_LOOKS
        with suppress(Empty):
            while size < _BATCH_CHARACTERS:
                records, future = self._turns.get(timeout=wait)
                if future.set_running_or_notify_cancel():
                    turns.append((records, future))
                    size += sum(len(record.text) + 1 for record in records)
                wait = _SECONDS_TO_COME_BACK if len(turns) < self._expected else 0
        return turns

    def _read(self, turns: list[_Turn]) -> None:
        try:
            found = iter(self._predict([record for records, _ in turns for record in records]))
            answers = [[next(found) for _ in records] for records, _ in turns]
        except Exception as error:
            if len(turns) == 1:
                return turns[0][1].set_exception(error)
            for turn in turns:  # Only the request that is at fault may fail.
                self._read([turn])
        else:
            self._expected = self.requests
            for (_, future), answer in zip(turns, answers, strict=True):
                future.set_result(answer)


def _in_turns(records: list[Record]) -> Iterator[list[Record]]:
    start = size = 0
    for end, record in enumerate(records, 1):
        size += len(record.text) + 1
        if size >= _TURN_CHARACTERS or end == len(records):
            yield records[start:end]
            start, size = end, 0
