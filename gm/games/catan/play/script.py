"""Runs a game as far as it can go: pending effects, open choices and the script (B23 to B28)."""

from collections.abc import Sequence

from msgspec.structs import replace

from gm.games.api import Receipt, Refusal, Step
from gm.games.catan.actions import follow_ups, standing_answers, trading, undo
from gm.games.catan.engine import haggles
from gm.games.catan.engine.base_classes import Order, Question, Standing, Timing
from gm.games.catan.engine.game import Game
from gm.games.catan.engine.rules import Rules
from gm.games.catan.model import facts
from gm.games.catan.model.state import NOBODY, ROLLED, Choice, Effect, Script, State, View
from gm.games.catan.model.words import Refused
from gm.games.catan.play.prompts import on_file
from gm.games.dice import Dice

LONGEST_PASS = 0.25  # of the deadline (B38)
PASS_TICKS = 1000
STILL_OPEN = 'Your turn is still open. Send "end" when you have finished.'


class Runner(Game):
    """Runs one step. Lines that are not carried out go on `writer`'s receipt, or into facts."""

    def __init__(self, rules: Rules, state: State, dice: Dice, writer: int = NOBODY) -> None:
        super().__init__(rules, state, dice)
        self.writer, self.before = writer, state.table
        self.author = state.table.on_turn  # of the script
        self.lines: list[str] | None = None  # the rest of the script, while there is one
        self.stays = self.built = self.offered = False
        if script := state.script:
            self.lines, self.informed, self.stays = [*script.lines], script.informed, script.stays
            self.built, self.offered = script.built, script.offered
        self.has_news = False  # the script has answered a choice, or bought or played a card
        self.recorder = undo.Recorder(self)
        self.stops_before = ""  # a turn's prompt
        self.performed = 0
        self.done: list[str] = []
        self.refused: list[Refusal] = []
        self.dropped: list[str] = []
        self.notes: list[str] = []

    # Ways in

    def submit(self, lines: Sequence[str]) -> None:
        """Carry out lines one by one, until one begins the script of the player on turn."""
        seat, table, left = self.writer, self.table, list(lines)
        answered = ""
        if seat == table.on_turn:
            self._drop_follow_ups(lines)
        while left and not table.ending:
            order = self.rules.read(table, left[0])
            if seat == table.on_turn and not table.overdue and self._is_scripted(order):
                self._drop(seat, self.lines or [], "a new script took its place")
                self.lines, self.stays, self.passing = left, False, -1
                self.built = False
                return
            del left[0]
            answers, count = self.rules.answers(self.view(seat), order), self.performed
            if answers and answered:
                goes_on = self._refuse(seat, order, Refused(f'your answer was "{answered}"'))
            else:
                goes_on = self._perform(seat, order)
            if not goes_on:
                break
            if answers and self.performed > count:
                answered = order.text
        self._drop(seat, left)

    def _drop_follow_ups(self, lines: Sequence[str]) -> None:
        """Drop what was to follow an offer, if its maker now goes on in another way (B42)."""
        if not (filed := follow_ups.on_file(self.orders[self.writer])):
            return
        verbs = (self.rules.read(self.table, line).verb for line in lines)
        changing = (trading.MakeOffer, trading.Withdraw)
        if any(v.timing is not Timing.ANY_TIME or isinstance(v, changing) for v in verbs):
            follow_ups.take(self)
            self.notes += [f'"{line}" no longer holds.' for line in filed]

    def _follow_up(self, name: str) -> None:
        """Make a follow-up the turn's script. Only `end` in it ends the turn."""
        if lines := [order.text for order in follow_ups.take(self, name)]:
            self.lines = lines if lines[-1] == "end" else [*lines, "stay"]
            self.informed = True

    def _give_up_haggling(self) -> bool:
        """Carry out `otherwise` as the turn closes. Return whether there was one."""
        seat = self.table.on_turn
        if not follow_ups.on_file(self.orders[seat]):
            return False
        orders = follow_ups.take(self, follow_ups.Otherwise.name)
        left = [order for order in orders if order.text != "end"]
        while left and not (self.stack or self.table.choice):
            if not self._perform(seat, left.pop(0)):
                break
        self._drop(seat, [order.text for order in left], "the turn is over")
        return bool(orders)

    def _is_scripted(self, order: Order) -> bool:
        choice, timing = self.table.choice, order.verb.timing
        asked = choice is not None and self.writer in choice.asked
        return timing is not Timing.ANY_TIME and not (timing is Timing.ANSWER and asked)

    def close(self, prompt: str) -> None:
        """Close a prompt at its deadline (B35). A turn's also closes the choice it waited for."""
        table, choice = self.table, self.table.choice
        undo.forget(self)
        if choice and choice.prompt:
            late = [seat for seat in choice.pending if seat in choice.asked]
            self.tell_only(late, facts.Overdue())
            for seat in late:
                self._seal(seat, "")
            if prompt == choice.prompt:
                return
        as_planned = self._give_up_haggling()
        if not (as_planned or self.rules.lapses(self.view(table.on_turn), self.passing)):
            self.tell_only([table.on_turn], facts.Overdue())
        self._drop(table.on_turn, self.lines or [], "the deadline came first")
        self.lines, table.overdue = None, True

    # The loop

    def finish(self) -> Step[State, facts.Fact]:
        """Run until the game must wait or is over, and return the step."""
        table, stack = self.table, self.stack
        while not table.ending:
            if table.choice:
                if not self._choose(table.choice):
                    break
            elif stack:
                if self.stops_before and self._would_begin(stack[-1]) == self.stops_before:
                    break
                effect = stack.pop()
                undo.forget(self)
                self.rules.steps[effect.step](self, effect)
                self.checkpoint()
            elif not (self._go_on() or self._haggle()):
                break
        if self.version > 1:
            haggles.send(self)
        if table.ending:
            self.cut_short("the game is over")
        return self._step()

    def _would_begin(self, effect: Effect) -> str:
        """Return the prompt of the turn that an effect begins, if it begins one."""
        return f"T{self.table.turn + 1}" if effect.step in ("begin_turn", "next_turn") else ""

    def _haggle(self) -> bool:
        """Send new offers, and begin what was to follow them. Return whether to go on."""
        if self.version < 2:
            return False
        if standing_answers.answer(self):
            self._follow_up(follow_ups.IfAccepted.name)
            return True
        haggles.send(self)
        seat = self.table.on_turn
        live = any(seat in (offer.seat, *offer.awaited) for offer in self.table.offers)
        if not live and follow_ups.on_file(self.orders[seat]):
            self._follow_up(follow_ups.Otherwise.name)
        return self.lines is not None

    def _step(self) -> Step[State, facts.Fact]:
        table, before = self.table, self.before
        script = None
        if self.lines is not None:
            script = Script((*self.lines,), self.informed, self.stays, self.built, self.offered)
        state = State(
            table,
            self.hands,
            self.orders,
            self.deck,
            self.gone,
            self.stack,
            script,
            self.passing,
            self.decks,
            self.hidden,
        )
        renewed: tuple[str, ...] = ()
        if table.turn == before.turn > 0 and not (script or table.ending or table.overdue):
            then, now = before.choice, table.choice
            moved_on = then is not None and (now is None or now.kind != then.kind)
            # Answering one's own choice and then waiting, or slipping, earns no time.
            resumed = moved_on and (now is not None or self.writer != table.on_turn)
            if self.informed or resumed or (then is None and now is not None):
                renewed = (f"T{table.turn}",)
        receipt = None
        if self.writer != NOBODY:
            waiting = script.lines if script and self.writer == self.author else ()
            receipt = Receipt(
                tuple(self.done),
                tuple(self.refused),
                on_file(self.rules, table, self.writer, self.orders[self.writer]),
                notes=tuple(self.notes),
                dropped=tuple(self.dropped),
                waiting=waiting,
            )
        return Step(state, tuple(self.events()), receipt, renewed)

    def _choose(self, choice: Choice) -> bool:
        """Advance the open choice. Return False if the game must wait."""
        table, question = self.table, self.rules.questions[choice.kind]
        for seat in choice.pending:
            # A standing order acts from the moment that it comes (B29).
            view = self.view(seat)
            settled = seat in choice.asked and not self.waits_for(seat, choice)
            if settled or seat in table.out or question.is_moot(view, choice):
                self._seal(seat, "")
                return True
        if not choice.pending:
            table.choice = None
            for seat in reversed(choice.seats):
                orders = self.orders[seat]
                self.stack.append(Effect("answer", seat, choice.args, (choice.kind, orders.sealed)))
                self.orders[seat] = replace(orders, sealed="")
            return True
        seat = table.on_turn
        if seat not in choice.pending:
            return False
        if question.auto and self.version > 1:
            self._bring_answer_forward(question, choice)
        if seat in choice.asked:
            # A waiting script may hold the answer already (B26). If not, it goes on waiting.
            ahead = self.lines and self.rules.read(table, self.lines[0])
            if not (ahead and question.answered_by(choice, ahead)):
                return False
            self._next_line()
            return True
        if table.overdue:
            self._seal(seat, "")
            return True
        if not self.lines:
            self.lines = None
            return False
        order = self.rules.read(table, self.lines[0])
        if order.verb.timing is Timing.ANY_TIME or question.answered_by(choice, order):
            self._next_line()
        elif order.tried and order.verb.timing is Timing.ANSWER:
            self._refuse(seat, order, Refused("it answers another choice"))
            del self.lines[0]
        elif question.auto and not self.risks_building(seat, choice):
            self._seal(seat, "")
        else:
            del self.lines[0]
            task = question.task(self.view(seat), choice)
            self._refuse(seat, order._replace(tried=False), Refused(f"first {task}"))
            self.stop()
        return True

    def _bring_answer_forward(self, question: Question, choice: Choice) -> None:
        """Move the script's answer to its head, or the default would take its place (B26)."""
        lines = self.lines or []
        for at, line in enumerate(lines):
            if question.answered_by(choice, self.rules.read(self.table, line)):
                lines.insert(0, lines.pop(at))
                return

    def _go_on(self) -> bool:
        """Advance the turn, when nothing is pending. Return False if the game must wait."""
        table, seat = self.table, self.table.on_turn
        if seat in table.out:
            self._end_turn()
        elif table.stage != ROLLED and (table.overdue or (self.lines == [] and not self.stays)):
            self.stack.append(Effect("roll", seat))
        elif table.overdue:
            self.stop("the turn is over")
            self.next(Effect("follow_plan", seat), Effect("end_turn", seat))
        elif self.lines:
            self._next_line()
        elif self.lines is None:
            return self._passes(seat)
        else:
            self._run_out(seat)
        return True

    def _run_out(self, seat: int) -> None:
        """End the turn, or leave it open, after a script that did not say `end` (B25)."""
        self.lines = None
        if self.stays or self.offered:
            trading.send_offers(self, seat)  # offers that were written after `wait`, or without it
        elif self._is_manual(seat):
            pass
        elif self.informed:
            self.passing = 0
        elif self.built or self.version == 1:
            self._end_turn()
        else:
            self.informed = self.has_news  # which brings a fresh report, and time to read it
            if seat == self.writer:
                self.notes.append(STILL_OPEN)

    def keeps_rest_open(self) -> bool:
        """Return whether the script stops at its answer. One that goes on has done with it."""
        return self.version > 1 and self.lines in ([], ["stay"], ["wait"])

    def _is_manual(self, seat: int) -> bool:
        return self.orders[seat].filed.get("always end") == "always end manual"

    def _passes(self, seat: int) -> bool:
        """End the turn if it passes itself, or draw the delay of `always pass on` (B38)."""
        if self.table.stage != ROLLED or self.passing < 0:
            return False
        if self.rules.passes(self, seat):
            self._end_turn()
            return True
        if not self.passing and self.rules.lapses(self.view(seat), 1):
            table = self.table
            label = f"T{table.turn} pass {table.dice_cast} {table.draws} {int(table.card_played)}"
            self.passing = LONGEST_PASS * (self.dice.draw(label, PASS_TICKS) + 1) / PASS_TICKS
        return False

    def _end_turn(self) -> None:
        self.stop("the turn is over")
        if follow_ups.on_file(self.orders[self.table.on_turn]):
            follow_ups.take(self)
        self.stack.append(Effect("end_turn", self.table.on_turn))

    # Lines

    def _next_line(self) -> None:
        assert self.lines
        seat, order = self.author, self.rules.read(self.table, self.lines.pop(0))
        count = self.performed
        if not self._perform(seat, order) or order.verb.name == "stay":
            self.stop()
        elif self.performed == count:
            pass  # skipped
        elif order.verb.name == "end":
            self._after_end(seat)
            self._end_turn()
        elif order.verb.timing is not Timing.ANY_TIME:
            verb = order.verb
            self.stays = verb.name == "wait"
            self.built = undo.is_build(verb) or (self.built and verb.name == "buy")
            repeatable = verb.timing is Timing.TRADING or verb.name in ("bank", "undo", "wait")
            self.has_news |= not (repeatable or undo.is_build(verb))

    def _after_end(self, seat: int) -> None:
        """Carry out the lines after `end` that may be given at any time, and refuse the rest."""
        while self.lines:
            order = self.rules.read(self.table, self.lines.pop(0))
            if order.verb.timing is Timing.ANY_TIME:
                goes_on = self._perform(seat, order)
            else:
                goes_on = self._refuse(seat, order, Refused("your turn had ended"))
            if not goes_on:
                return

    def _perform(self, seat: int, order: Order) -> bool:
        """Carry out an order wholly or not at all (B24). Return whether later lines may run."""
        view = self.view(seat)
        try:
            self._check_not_a_follow_up(view, order)
            self.rules.check(view, order)
            if (choice := self.table.choice) and self.rules.answers(view, order):
                if self.version > 1 and not order.tried:
                    self.rules.questions[choice.kind].check_whole(view, choice, order)
                self._seal(seat, order.text)
            else:
                self.recorder.carry_out(view, order)
        except Refused as refusal:
            return self._refuse(seat, order, refusal)
        self.performed += 1
        if isinstance(order.verb, trading.MakeOffer) and self.version > 1:
            self.offered |= seat == self.table.on_turn
        if order.verb.timing is Timing.TRADING and seat != self.table.on_turn:
            self._follow_up(follow_ups.IfAccepted.name)
        if seat == self.writer and order.text != "stay":
            self._warn_of_replacing(view, order)
            self.done.append(order.text)
        return True

    def _check_not_a_follow_up(self, view: View, order: Order) -> None:
        acts = order.verb.timing in (Timing.AFTER_ROLL, Timing.OWN_TURN) and order.text != "wait"
        if acts and (filed := follow_ups.on_file(view.orders)):
            why = f'it may belong to "{filed[-1]}"; put it on that line, or above the offer'
            raise Refused(why, "ambiguous")

    def _warn_of_replacing(self, before: View, order: Order) -> None:
        was = before.orders.filed.get(order.verb.name)
        if isinstance(order.verb, Standing) and was in self.done and was != order.text:
            self.notes.append(f'"{order.text}" took the place of "{was}".')

    def _seal(self, seat: int, line: str) -> None:
        choice = self.table.choice
        assert choice
        self.orders[seat] = replace(self.orders[seat], sealed=line)
        pending = tuple([other for other in choice.pending if other != seat])
        self.table.choice = replace(choice, pending=pending)

    def _refuse(self, seat: int, order: Order, refusal: Refused) -> bool:
        """Report a refusal. Return whether later lines may run, as they may after "try"."""
        if seat != self.writer:
            self.tell_only([seat], facts.NotDone((str(order),), refusal.why))
        elif order.tried:
            self.notes.append(f'Skipped "{order}": {refusal.why}.')
        else:
            self.refused.append(Refusal(order.text, refusal.kind, refusal.why, refusal.suggestions))
        return order.tried

    def stop(self, why: str = "an earlier line was refused") -> None:
        """Drop the rest of the script."""
        if self.lines:
            self._drop(self.author, self.lines, why)
        self.lines = None

    def cut_short(self, why: str) -> None:
        super().cut_short(why)
        self.stop(why)

    def _drop(self, seat: int, lines: Sequence[str], why: str = "") -> None:
        lines = [line for line in lines if line != "stay"]
        if seat == self.writer:
            self.dropped += lines
        elif lines:
            self.tell_only([seat], facts.NotDone(tuple(lines), why))
