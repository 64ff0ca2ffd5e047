"""English words that name no subject. Their other forms are found by stem."""

# Beyond the index's stop words.
FUNCTION_WORDS = """
    above across against along already although always among another anybody anymore anyone anyway anywhere
    around away behind below between beyond both cannot down during each either else enough even ever every
    everybody everyone everything except few hadn hasn haven however inside instead itself least less many
    may maybe mine more most much must myself near neither never nobody none nor nothing now off often ok
    okay only onto other others ours out outside over per perhaps quite rather shall shouldn since somebody
    someone sometimes somewhere soon such though through till together toward towards under unless until up
    upon versus via whatever whenever whether whom whose within without wouldn yes yet yours
"""

# Half of all prompts say these. In a small store they can be rare all the same.
VAGUE_WORDS = """
    bad broken bug check config debug error fail failure fix help issue look problem slow something thing time
    today trouble try work wrong
"""

# They frame a question: "remind me", "any idea where it lives", "tomorrow".
ASKING_WORDS = """
    actual current daily exact tomorrow tonight usual yesterday
    answer ask detail explain forget forgot guess idea info information knew know live locate mention policy
    question recall remember remind said say sorry sure tell think told wonder
"""

# Verbs, adjectives, times, and nouns that could be said of anything.
COMMON_WORDS = """
    accept add agree allow appear apply approve arrive assign avoid become began begin believe belong bind
    block bother bought break bring broke brought build built buy call came cancel care carry catch cause
    change charge choose chose chosen clean clear close come complain complete configure confirm connect
    consider contain continue copy cost cover crash create cut decide delete depend deploy describe die
    disable done drop eat enable end enter exist expect expire expose fall feel fell fetch fill find finish
    follow found gave give given go goes gone grow handle hang happen hear held hit hold hope hung include
    increase install investigate keep kept kill known last lead learn leave left like listen load lose lost
    love made maintain make manage mean meant miss move notice occur offer open own paid pass pay pick play
    point prefer prepare provide publish pull push put raise ran reach read reboot receive reduce refuse
    reject reload remain remove renew repeat replace reply require reset resolve respond restart retain
    retry return rotate run save saw see seem seen send sent serve set share show sit sleep speak spend
    stand start stay stop store stuck suggest suppose switch take taken talk teach thought throw took turn
    understand update upgrade verify wait walk watch went wish write written wrote

    able available best better big busy certain chief common correct default different due
    early easy empty entire extra fast favorite favourite final fine first free fresh full general
    good great half hard high huge important large late later latest little long longer longest low main max
    maximum min minimum new newest next nice normal odd official offline old oldest online original overall
    present previous proper quick ready real recent regular right same second several short simple single
    small special specific standard strange third top total true typical unable urgent weird well
    whole one two three four five six seven eight nine ten hundred thousand

    afternoon ago annual date day evening hour hourly midnight minute moment month monthly morning
    night nightly noon week weekday weekend weekly year monday tuesday wednesday
    thursday friday saturday sunday january february march april june july august september october november
    december

    amount bit case chance choice count decision example fact folks frequency guy instance kind length level
    limit location lot name note number option part people period person place plan reason result rule
    schedule setup size sort status step stuff type value way
"""
