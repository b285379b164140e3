"""The words of greetings and table talk (B41).

A word that is missing here costs a question. Add none that could stand for a move or a piece,
or take an order back.
"""

import re

from gm.games.catan.play.clauses import COLOUR, any_of


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


GREETING = any_of(
    r"""hi, hiya, hello, hey, heya, yo, ahoy, howdy, dear, g'day, greetings,
    (?:good ?)?(?:morning|afternoon|evening|night), (?:many )?thanks?(?: you)?, thx, thanx, ty,
    tks, ta, cheers, sorry, soz, apologies, congrat\w+, regards, rgds, (?:good)?bye, cheerio,
    ttfn, welcome, bonjour, bonsoir, salut, merci, hallo, moin, servus, danke, tschüss, hola,
    gracias, ciao, grazie, olá, obrigad[oa], hej, tack, hoi, bedankt, cześć, pozdrawiam, namaste,
    goede\w+, groet\w+, buon\w+, bom dia, buenas, abraços?, mvh, lg, vg, bisous, bises, besos,
    baci, hugs, lots of love, br, rgs, merry \w+, (?:yours )?sincerely,
    yours (?:faithfully|truly), (?:best|kind|warm(?:est)?) (?:wishes|regards), warmly,
    all the best"""
)
CRY = any_of(
    r"""a+h+a?, o+h+(?: no| dear(?: me)?)?, nooo+, oo+f, oo+h, u+r?gh+, a+r+gh+, a+w+,
    (?:ha+|he+)+h?, mwa(?:ha)+, lol, lmao, omg, wow, ya+y, hooray, hurrah, phew, ouch, yikes,
    damn(?: it)?, dammit, dang, darn, drat, gah, bah, meh, sigh, alas, gr+, boo+m?, kaboom,
    woo+(?:hoo+)?, yes+, ok, okay, alright, blimey, right(?: then|o)?, well(?! done), amen,
    voil[aà], bra+ins, x+, (?:xo)+, gg, gl, hf, wp, btw, p\.?s, anyway, honestly, seriously, man,
    gosh, crikey, jeez, a+r+"""
)
COMPANY = any_of(
    """all, y'all, everyone, everybody, folks, guys, chaps, lads, gang, gents, gentlemen, ladies,
    people, peeps, friends, team, mate(?:ys)?, buddy, pal, judge, fogpost"""
)
# Whole clauses whose words would not pass one by one.
SAYING = re.compile(
    any_of(
        r"""here (?:we go(?: again)?|you go|goes(?: nothing)?), take (?:that|care), go team,
        (?:over|back) to you, your (?:move|go|turn), you're (?:up|next), let's (?:see|go),
        come on(?: \w+){0,2}, let the games? begin, (?:nice|good|quick|tough) one, bring it on,
        about time, at last, made it(?: just)?(?: in time)?, (?:say hi|love) to .*, i'm back,
        (?:\w+ ){1,2}points(?: now)?, it's not much,
        nothing (?:for|from) me(?: this \w+| today| again)?, well done,
        (?:it|this) took(?: me)?(?: ages)?, so long, nothing useful.*, you'll need it,
        nothing to (?:build|buy), best of luck, allemaal, woke up, kindly, sadly,
        (?:i )?lost track of .*, no offen[cs]e, (?:good|great|nice|fair) deal, bring on the \w+,
        und gruß, forgot about this, (?:got|found) a moment, long day, not again, let them come,
        (?:nice|good) (?:try|job|stuff|going), getting there, fellow \w+, bon voyage,
        (?:it )?had to be (?:someone|somebody|done), isn't (?:he|she|it), run for your lives,
        not bad, enjoy .*, nice to meet you,
        i thought i(?:'d| had)?(?: already)? (?:replied|played),
        (?:my|your) (?:turn|go)(?: again| already| at last)+, keep (?:it up|up the good work),
        for (?:waiting|playing|hosting|organi[sz]ing|running)(?: for me| this| the game)?,
        (?:talk|speak|chat) to you.*, (?:what|such) a \w+ (?:roll|game|move), how are you.*,
        no worries, happy new year, what a (?:week|day), off to (?!the|my)\w+(?: \w+)?,
        hope (?:you|every|all|the|things).*, (?:just )?landed,
        (?:to|for) (?:keep|hold)\w* .*(?:waiting|up), you'll never .*, .* is on fire,
        nearly there, (?:it|that)'s my birthday.*, looking forward to .*, i'm coming for you,
        things are looking \w+, i didn't see that coming, i know you wanted .*,
        .* running out of time, \w+ rolls, (?:\w+ )?(?:forgot|missed|didn't \w+) it was my \w+,
        see (?:you|ya).*, .* is going to win.*, it had to come to this,
        (?:sent|envoyé|enviado|inviato|verzonden) (?:from|with|via|de|desde|do|da|vanaf) .*,
        von meinem .* gesendet, get outlook for \w+, anchors aweigh, land ho, duck, cover,
        how dare you, you (?:had it coming|asked for it|started it), not sorry,
        not much to report,
        (?:yet |not )?another (?:7|seven|(?:\w+ed|bad|quiet|boring|slow|useless) \w+),
        that's (?:all|it)(?:(?: for| from) (?:me|now))?, maybe next time,
        keeping (?:this|it) (?:short|brief), let's hope .*, no time to think.*,
        have (?:fun|mercy|an? (?:good|great|nice|lovely|happy|safe) \w+), (?:\w+ )?in advance,
        (?:my )?first game.*, we can do this, now we're talking, beat you to it, not my day,
        (?:only )?(?:just )?s(?:aw|een) this,
        (?:mit )?(?:\w+ )?grü(?:ß|ss)en?, gruß, mfg, (?:bien )?cordialement, amicalement,
        bonne \w+, (?:un )?saludos?, (?:un )?abrazo, saluti, guten \w+, buen[oa]s \w+,
        vielen dank, beaucoup, mille, zusammen, a todos, à tous, a tutti, best, yours"""
    )
    + rf"(?: {COLOUR}| {COMPANY})?\W*"
)
# The writer's own life, of which even a plan is no move.
OWN_LIFE = re.compile(
    any_of(
        r"""delays?, slow, late, busy, weather, rain\w*, snow\w*, sunny, freezing, boiling, storm,
        (?:(?<=be )|(?<=been )|(?<=was )|(?<='m ))away, offline, playing from, writing, replying,
        funeral, shops, shopping, \d+[ap]m, christmas, easter, thanksgiving, diwali, eid,
        hanukkah, halloween, birthday, wedding, party, holidays?, vacation, trip, camping,
        travell?ing, abroad, work, job, boss, office, meetings?, conference, exams?, school, bed,
        sleep, asleep, dinner, lunch, breakfast, coffee, tea, beer, wine, pint, pub, football,
        gym, kids?, baby, family, wife, husband, mum, mom, dad, in-laws, dog, cat, dentist,
        doctor, hospital, flu, covid, phone, tablet, laptop, battery, wifi, internet, signal,
        reception, inbox, spam, bus, airport, flight, traffic, commute, garden\w*, cooking,
        cinema, concert, church, guests, visitors, daughter, son, grand\w+, headache, migraine,
        a cold, deadlines?, shifts?, emails?, computer, hotel, beach, power cut, (?:the|a) train"""
    )
)
# What befalls the table, and is nobody's move.
DICE = re.compile(
    any_of(
        r"""dice, this game, barbarians, rolls?, rolled, rolling, (?<!my )(?<!of )luck, sevens?,
        the \d\d?"""
    )
)
# Any of these three kinds of word shows a feeling.
PRAISE = _words(
    """good great nice lovely happy glad fun exciting interesting brilliant awesome amazing
    cracking beautiful clever decent smooth impressive steady slowly surely kind warm warmest
    sincerely faithfully honest purely thanks wishes regards appreciated pleasure patience
    welcome love loving hope hoping enjoy enjoyed enjoying winning progress peace friend genius
    legend helped teamwork wonderful fantastic excellent superb glorious sweet proud glory
    victory home delighted pleased chuffed grateful generous gorgeous splendid marvellous
    terrific cool"""
)
# Below the orders these may be said of them.
BLAME = _words(
    """bad worse worst awful terrible horrible rubbish mad crazy silly funny ridiculous useless
    hopeless stupid unbelievable shame pity dreadful pathetic nightmare disaster unfair greedy"""
)
FEELING = (PRAISE | BLAME) | _words(
    """brutal rough tough harsh cruel evil rude painful poor sad boring quiet tense close scary
    sneaky cheeky typical unlucky doomed cursed broke skint stuck tired sick ill personal nothing
    sorry apologies neighbourhood neighbour neighbours hate hates felt watch beware worry blame
    forgive losing lead catching killing saving struggling starving dying laughing crying hurts
    hurt stings sucks fingers game games ages forever life played pacifist mercy enemy menace
    monster traitor villain multiplying defence feelings annoying frustrating depressing
    miserable dismal hell grim dull tedious bleak lame sorely badly safe behind exhausted
    knackered hectic manic lonely desperate hurry cheating cheat robbed bully madness chaos
    tragic tragedy misery jealous nervous scared worried rigged ruthless nasty dangerous crowded
    cramped doom"""
)
# These may stand beside such a word.
FILLERS = _words(
    """a an the i i'm im i've me my we we're us our you you're you've your yours he she they
    they're it it's its that that's this these those there here what who how why when am is are
    was were be been being has have had do does did can can't cannot don't isn't wasn't didn't to
    of for from in on at with by as about than and but so very really quite such too much many
    some all any no not never ever always still just now far again up out over off back everyone
    everybody nobody anyone anything else red blue white orange green brown folks guys mate lot
    bit little way today yet like get gets getting got keep keeps going goes once will i'll may
    totally absolute please time done well need think know see look looks looking hand away fine
    better best quick fast forward move moves turn more doing spot come coming running waiting
    feel feels feeling wish long short few days hours minutes already early here's real whole
    pretty absolutely definitely truly bloody damn starting turning heating things thing
    everything seems sounds gone ahead last place war round someone lots silence mine hard
    keeping having catch you'll nearly almost monday tuesday wednesday thursday friday saturday
    sunday weekend week year tomorrow tonight before crossed business day night morning evening
    points self story holding expected sailing"""
)
