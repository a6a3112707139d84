import asyncio
import contextlib

from wozline.server.workers import Urgency, Workers


async def queue(workers, order, name, urgency):
    async def work():
        async with workers.claim(urgency):
            order.append(name)

    task = asyncio.create_task(work())
    await asyncio.sleep(0)
    return task


async def test_live_turns_go_before_partials_and_partials_before_backlog():
    workers, order = Workers(1), []
    async with workers.claim(lambda: Urgency.BACKLOG):
        tasks = [await queue(workers, order, each, lambda each=each: each) for each in reversed(Urgency)]
    await asyncio.gather(*tasks)
    assert order == [Urgency.AWAITED, Urgency.EARLY, Urgency.OPTIONAL, Urgency.BACKLOG]


async def test_turn_that_ends_while_it_waits_moves_up():
    workers, order, urgency = Workers(1), [], Urgency.OPTIONAL
    async with workers.claim(lambda: Urgency.BACKLOG):
        tasks = [
            await queue(workers, order, "paused", lambda: Urgency.EARLY),
            await queue(workers, order, "ended", lambda: urgency),
        ]
        urgency = Urgency.AWAITED
    await asyncio.gather(*tasks)
    assert order == ["ended", "paused"]


async def test_only_waiting_live_work_leaves_no_room_for_partials():
    workers = Workers(1)
    async with workers.claim(lambda: Urgency.BACKLOG):
        backlog = await queue(workers, [], "", lambda: Urgency.BACKLOG)
        assert workers.have_room
        live = await queue(workers, [], "", lambda: Urgency.EARLY)
        assert not workers.have_room
    await asyncio.gather(backlog, live)


async def test_cancelled_request_neither_keeps_nor_makes_a_worker():
    workers, order = Workers(1), []
    async with workers.claim(lambda: Urgency.BACKLOG):
        (await queue(workers, order, "cancelled", lambda: Urgency.AWAITED)).cancel()
        kept = await queue(workers, order, "kept", lambda: Urgency.BACKLOG)
        await asyncio.sleep(0.01)
        assert order == []
    await kept
    assert order == ["kept"]


async def test_each_waiting_claim_asks_less_urgent_work_to_give_way_but_never_a_live_turn():
    workers, asked, urgency = Workers(3), set(), Urgency.BACKLOG
    async with contextlib.AsyncExitStack() as held:
        for each in (Urgency.OPTIONAL, Urgency.BACKLOG, Urgency.EARLY):
            await held.enter_async_context(
                workers.claim(lambda each=each: each, lambda each=each: asked.add(each))
            )
        tasks = [await queue(workers, [], "", lambda: urgency)]
        assert not asked
        urgency = Urgency.OPTIONAL
        workers.review()
        assert asked == {Urgency.BACKLOG}
        tasks += [await queue(workers, [], "", lambda: Urgency.AWAITED) for _ in range(2)]
        assert asked == {Urgency.BACKLOG, Urgency.OPTIONAL}
    await asyncio.gather(*tasks)
