"""The word lists behind comparing two texts. Words are in lower case; most lists are of English only."""

from reclaw_tui.text.words import stem


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


def _groups(text: str) -> dict[str, str]:
    """Each word of a comma-separated group, mapped to the group's first."""
    return {word: group.split()[0] for group in text.split(",") for word in group.split()}


# Words that can go, or stand for one another, without any change of meaning.

FILLER = _words("a an the please actually basically really simply fyi btw kindly indeed")
WEAK = _words("is are am be been that also currently now our do does its and")
# Nouns that only say what sort of thing the word before or after them is.
CLASSIFIERS = _words("mood format style port version directory folder command tool language timezone")
# Words that two texts need not share to be about the same thing.
SLIGHT = CLASSIFIERS | _stems("happen occur")
SAME = _groups("""
    run runs, listen listens listening, use uses using, keep keeps kept retain retains retained,
    store stores stored, own owns owned, maintain maintains maintained, manage manages managed,
    approve approves approved, prefer prefers preferred, live lives, need needs require requires,
    chose chosen picked selected, decided agreed opted, allowed permitted, forbidden prohibited banned,
    expire expires, start starts begin begins, go goes, take takes, send sends, raise increase,
    every each, has have, about approximately roughly, config configuration, repo repository,
    production prod, kubernetes k8s, postgres postgresql, directory folder dir, via through,
    ms millisecond milliseconds, s sec secs second seconds, min mins minute minutes, h hr hrs hour hours,
    d day days, week weeks, month months, year years, % percent, mb megabytes, gb gigabytes, tb terabytes,
    0 zero, 1 one, 2 two, 3 three, 4 four, 5 five, 6 six, 7 seven, 8 eight, 9 nine, 10 ten, 12 twelve,
    14 fourteen, 15 fifteen, 20 twenty, 30 thirty, 60 sixty, 90 ninety,
    monday mondays, tuesday tuesdays, wednesday wednesdays, thursday thursdays, friday fridays,
    saturday saturdays, sunday sundays
""")
CONTRACTED = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall"}

# Words that say nothing of the subject.

COPULAS = _words("is are be am ist sind est sont es son è é 是 为 = equals")
PREPOSITIONS = _words("in on at to by for of from with into onto under via as per over during within every")
FUNCTION_WORDS = _words("""
    or but we i it they you this these those their was were will has had did so all any always must should
    can could shall may would still again anymore longer instead rather than because since there when if
    being get gets turn turned decided please fix first then next finally just
    der das den dem ein eine einen und auf im am um für von mit wird werden le la les l un une de du des
    et sur à el los las en y del o na в на и с по к 的 了 在 は が を に の で す ま し
""")

# Yes and no.

NEGATIONS = _words("""
    not no never without none nobody nothing neither avoid disable disabled disables off false forbidden
    forbid forbids deny denied denies disallowed blocked unable
    nicht kein keine keinen nie niemals deaktiviert verboten pas jamais désactivé désactivée interdit
    interdits nunca desactivado desactivada prohibido não non niet geen nie не нет нельзя никогда
    отключен отключён отключена отключено выключен выключена выключено запрещен запрещён запрещено
    запрещены 不 没 未 无 禁用 关闭 禁止 無効 ない ません 안 않습니다 않는다
""")
AFFIRMATIONS = _words("""
    enable enabled enables true yes allow allowed allows able fine ok aktiviert erlaubt ne activé activée
    autorisé autorisés activado activada permitido включен включён включена включено разрешен разрешён
    разрешено разрешены можно 启用 开启 允许 可以 有効 ます
""")
# Each of these denies the first word of its group.
DENIALS = {
    stem(word): stem(first)
    for word, first in _groups("""
        required optional, mandatory voluntary, open closed, public private, active inactive, up down,
        online offline, valid invalid, secure insecure, include exclude, accept reject refuse,
        succeeded failed, present absent missing, automatic manual, automatically manually,
        synchronous asynchronous, synchronously asynchronously, sync async, mutable immutable,
        compatible incompatible, like dislike hate, visible hidden, internal external, stateful stateless,
        encrypted plaintext, supported deprecated, healthy degraded, read-write read-only, start stop
    """).items()
    if word != first
}
NEGATED_BY_UN = _stems("""
    available safe supported encrypted locked reachable healthy signed set used mounted pinned stable
    compressed trusted verified managed authenticated protected necessary paid restricted installed
""")
# Words of one group exclude each other; the first names the group.
ALTERNATIVES = _groups("""
    before after, above below > < >= <= != == ≥ ≤ ≠, more less fewer, most least, ascending descending,
    raise lower reduce decrease, higher smaller larger, newest oldest, add remove,
    daily hourly nightly weekly monthly quarterly yearly annually, once twice, morning afternoon evening,
    weekdays weekends, enforcing permissive, utc cet cest pst pdt edt gmt jst, inside outside,
    left right, tcp udp, http https, ✅ ❌
""")
REVERSIBLE = _words("before above more")

# Amounts and dates.

UNITS = {
    **{
        unit: ("time", seconds)
        for unit, seconds in (
            *(("ms", 0.001), ("s", 1), ("min", 60), ("h", 3600), ("d", 86400)),
            *(("week", 604800), ("month", 2592000), ("year", 31536000)),
        )
    },
    **{f"{prefix}{unit}": ("size", 0) for prefix in "kmgt" for unit in ("b", "ib", "bit", "i", "")},
    **dict.fromkeys(("M", "mbps", "gbps"), ("size", 0)),
    **dict.fromkeys(("%", "usd", "eur", "gbp", "euros", "dollars", "x"), ("number", 0)),
    **dict.fromkeys(("am", "pm"), ("clock", 0)),
}
NUMERALS = frozenset("零一二两三四五六七八九十百千万")
DATES = _words("""
    january february march april june july august september october november december
    jan feb apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday
    q1 q2 q3 q4 yesterday today tomorrow montag dienstag mittwoch donnerstag freitag montags dienstags
    mittwochs donnerstags freitags lundi mardi mercredi jeudi vendredi lunes martes miércoles jueves viernes
    понедельникам вторникам средам четвергам пятницам
""")

# Words that pick out one subject among its siblings.

ENVIRONMENTS = _words("""
    production staging development dev qa sandbox uat preprod canary produktion producción продакшене
    стейджинге 生产 测试 本番
""")
# A number or letter after one of these is a name.
LABELS = _stems("""
    pr mr ticket issue incident bug case order invoice node host server rack room floor building sprint
    shard cluster tenant customer vlan zone plan site phase tier step line team group build run job worker
    disk drive slot partition store chapter flight lab gate queue replica option сервер сервере узел
""")

# Words that say where in a sentence its answer stands.

CHOOSING = _stems("use chose choose pick prefer adopt named called verwendet nutzt utilise usa использует")
PLACING = _stems("""
    run live hosted located work based deployed set default point go moved move migrated switched switch
    upgraded changed written owned managed maintained approved led assigned pinned listen standardised
    standardized served built released licensed report held meet cut made sit pulled
""")
# These may have an object before the place: "keeps its data in".
PUTTING = _stems("store keep send sent write take route forward ship push set pin switch move deploy")
PEOPLE = _stems("user owner operator team")
OWNING = _words("own maintain manage approve leads heads")
ROLES = _words("primary owner leader lead default responsible on-call maintainer contact manager master")
PAST = _words("was were took ran had failed completed finished lasted happened caused found lost merged")
_OTHER_VERBS = _stems("""
    has have need expire start end close open allow accept return hold serve must should can will limit
    retry rotate time wait cost contain renew support connect expose
""")
VERBS = CHOOSING | PLACING | PUTTING | _OTHER_VERBS

# Words of a title that name what is asked about the subject. The vague ones add nothing at all.

VAGUE = _stems("""
    policy rule setting config choice decision note info current updated update value location schedule
    time window order procedure step how where when which who what about used use number count preference
    preferred status state detail convention
""")
ATTRIBUTES = _stems("""
    port version timeout lifetime ttl limit size retention period owner ownership address url path directory
    region zone level frequency interval duration length expiry date d deadline name format branch
    threshold quota budget price cost rate provider vendor tool engine mode editor language colour color
    theme timezone source target destination channel contact lead manager default primary favourite favorite
    method algorithm framework licence license shell currency host
""")
# Words of a title that ask the same question; the first names it. Any other word asks its own.
QUESTIONS = {
    stem(word): stem(first)
    for word, first in _groups("""
        schedule time window when, frequency interval cadence, date d deadline, retention period,
        lifetime ttl timeout expiry expiration, duration length, location where path directory destination,
        address url, limit max maximum cap quota, count number, price cost, tool engine, provider vendor,
        owner ownership who, colour color, licence license, order procedure step how
    """).items()
}
# Words of a title that ask nothing.
GENERAL = (VAGUE - QUESTIONS.keys()) | _stems("default primary favourite favorite")
# A title that names only its subject asks these too: "CDN" is "CDN provider".
IMPLIED = _stems("tool provider")
DAYS = _stems(f"{SAME['day']} date")
SEQUENCING = _words("then first before after next finally followed dann zuerst затем потом puis luego 先 再")
