"""Warnings and notes for a receipt, from the sender's view alone."""

from collections.abc import Iterator, Sequence

from gm.games.diplomacy.model.board import space_of
from gm.games.diplomacy.model.orders import Adjustment, Disband, Move, Order, Remove, UnitOrder
from gm.games.diplomacy.model.phrases import count
from gm.games.diplomacy.nuclear.engine.interception import cover
from gm.games.diplomacy.nuclear.engine.weapons import load, real_move, unfired
from gm.games.diplomacy.nuclear.model import orders
from gm.games.diplomacy.nuclear.model.state import NuclearView, Weapon


def warnings(view: NuclearView, standing: Sequence[Order]) -> list[str]:
    checks = (_own_targets, _left_behind, _own_cover, _banned_builds)
    return list(dict.fromkeys(warning for check in checks for warning in check(view, standing)))


def _own_targets(view: NuclearView, standing: Sequence[Order]) -> Iterator[str]:
    for order in standing:
        if isinstance(order, orders.Launch):
            unit = view.units.get(order.target)
            if view.viewer in (view.centers.get(order.target), unit and unit.power):
                yield f'{order} is aimed at your own centre or unit. "Cancel {order}" stops it.'


def _banned_builds(view: NuclearView, standing: Sequence[Order]) -> Iterator[str]:
    """Warn of nukes that an open vote could ban, with nothing to be built instead (N29)."""
    called = view.caller or orders.CallVote() in standing
    if not called or (view.own("nuke") and orders.Ballot(False) in standing):
        return
    lines = [order for order in standing if isinstance(order, Adjustment)]
    nukes = [o for o in lines if isinstance(o, orders.BuildWeapon) and o.kind == "nuke"]
    sites = {line.site for line in lines if line.site}
    safe = {line.site for line in lines if line.site and line not in nukes}
    if len(safe) >= min(len(sites), view.allowance(view.viewer)):
        return
    bare = [nuke for nuke in nukes if nuke.space not in safe]
    offer: list[object] = []
    for line in lines:
        offer.append(line)
        if line.site and line in bare:
            has_room = line.site not in view.units and line.site not in view.board.seas
            offer.append(f"Build {'A' if has_room else 'Scud'} {line.site}")
    yield (
        f"A disarmament vote is open. If it passes, {' and '.join(map(str, bare))} will fail."
        " A later line for the same centre is a fallback, so you could send:"
        f' "{"; ".join(map(str, offer))}".'
    )


def _unordered_weapons(view: NuclearView, standing: Sequence[Order]) -> list[str]:
    """Name the weapons that are neither fired nor carried, once every unit has its order."""
    given = {order.slot: order for order in standing if isinstance(order, UnitOrder)}
    if view.phase[-1] != "M" or len(given) < len(view.units_of(view.viewer)):
        return []
    found = []
    for weapon in sorted({w for w in view.weapons if w.power == view.viewer and not w.over}):
        left = unfired(view.weapons, view.viewer, weapon.kind, weapon.space, standing)
        if weapon.space in given:
            left -= load(given[weapon.space], weapon.kind)
        if left > 0:
            found.append(f"{count(left, weapon.kind)} in {view.board.name_of(weapon.space)}")
    return found


def _left_behind(view: NuclearView, standing: Sequence[Order]) -> Iterator[str]:
    """Warn of each order that would leave weapons to be lost."""
    me = view.viewer
    relieved = {space_of(order.to) for order in standing if isinstance(order, Move)}
    for order in standing:
        if not isinstance(order, Move | Remove | Disband):
            continue
        space = order.spaces[0]
        if space in view.board.centers and not isinstance(order, Disband):
            continue
        recalled = sum(isinstance(o, orders.Recall) and o.base == space for o in standing)
        disbanded = [o for o in standing if isinstance(o, orders.DisbandScud) and o.space == space]
        left = {
            kind: max(unfired(view.weapons, me, kind, space, standing) - load(order, kind), 0)
            for kind in orders.KINDS
        }
        posted = sum(w.power == me and w.space == space and bool(w.over) for w in view.weapons)
        left["scud"] += recalled - sum(not o.over for o in disbanded)
        posted -= recalled + sum(bool(o.over) for o in disbanded)
        unless = ", unless your other unit gets there" if space in relieved else ""
        if lost := " and ".join(count(n, kind) for kind, n in left.items() if n):
            carry = f' To carry weapons, add "with {lost}" to the move.'
            yield (
                f"{order} leaves {lost} in {view.board.name_of(space)}, lost for good{unless}."
                + (carry if isinstance(order, Move) and not recalled else "")
            )
        if posted:
            yield (
                f"{order} leaves {view.board.name_of(space)}, the base of"
                f" {count(posted, 'fired scud')}, lost for good{unless}."
            )


def _own_scuds(view: NuclearView, standing: Sequence[Order]) -> list[Weapon]:
    """Where the viewer's scuds will stand if its orders succeed."""
    me = view.viewer
    scuds = view.own("scud")
    for order in standing:
        if isinstance(order, orders.Recall):
            scuds.remove(Weapon(me, "scud", order.base, order.target))
            scuds.append(Weapon(me, "scud", order.base))
        elif isinstance(order, orders.FireScud):
            scuds.remove(Weapon(me, "scud", order.origin))
            scuds.append(Weapon(me, "scud", order.origin, order.target))
        elif isinstance(order, orders.Carry):
            for _ in range(load(real_move(order, view.weapons, me, standing), "scud")):
                scuds.remove(Weapon(me, "scud", order.spaces[0]))
                scuds.append(Weapon(me, "scud", order.spaces[1]))
    return scuds


def _own_cover(view: NuclearView, standing: Sequence[Order]) -> Iterator[str]:
    launches = [order for order in standing if isinstance(order, orders.Launch)]
    if not launches or not view.options.scuds_stop_own_nukes:
        return
    scuds = _own_scuds(view, standing)
    for launch in launches:
        for scud in scuds:
            if launch.target in cover(view.board, scud):
                name = view.board.name_of(scud.over or scud.space)
                where = f"over {name}" if scud.over else f"in {name}"
                yield f"Your own scud {where} covers the target of {launch}, and would stop it."


def notes(view: NuclearView, standing: Sequence[Order], accepted: Sequence[Order]) -> list[str]:
    found = []
    for order in standing:
        if isinstance(order, orders.Carry):
            real = real_move(order, view.weapons, view.viewer, standing)
            if real != order:
                found.append(f"{order} asks for more than will be there. It will run as {real}.")
    for order in accepted if view.phase[-1] == "M" else ():
        if isinstance(order, orders.Intercept) and not set(view.ranking) <= set(order.ranking):
            found.append(f"{order} takes the place of your list {', '.join(view.ranking)}.")
    if accepted and (unordered := _unordered_weapons(view, standing)):
        found.append(f"Weapons with no order: {', '.join(unordered)}.")
    called = view.caller or orders.CallVote() in standing
    if not called and any(isinstance(order, orders.Ballot | orders.Disarm) for order in standing):
        found.append('Nobody has called a vote this year. "Call disarmament" calls one.')
    voted = any(isinstance(order, orders.Ballot) for order in standing)
    if orders.CallVote() in accepted and not voted:
        found.append('Calling is not voting. To vote, send "Vote disarmament yes" or "no".')
    return list(dict.fromkeys(found))
