"""What OpenClaw's dreaming writes around a memory, and about its own work."""

_PLACE = r"[\w./-]{1,200}:\d+(?:-\d+)?"
_FIELD = (
    rf"(?:confidence: [\d.]+|evidence: (?:{_PLACE}(?:, {_PLACE})*|\S+)|(?:recalls|signals|score): [\d.]+"
    r"|(?:status|note): \w+)"
)
_NEXT_FIELD = rf"\s{{1,6}}(?:- )?{_FIELD}"
# A person may note a confidence and a status too, but does not cite a line, or call a thing staged.
_OWN_FIELD = rf"(?:evidence: (?:{_PLACE}|memory/)|status: staged\b|note: reflection\b)"
_FIELDS = rf"(?=(?:{_FIELD}\s{{1,6}}(?:- )?){{0,4}}{_OWN_FIELD}){_FIELD}(?:{_NEXT_FIELD})"
_PHASE = r"(?:(?:Light|REM|Deep) Sleep|Possible Lasting (?:Truths|Updates)|Dream Diary)"
_SPEAKER = r"(?:User: |Assistant: )"

# Read in the text as written. What it stands around may be a real memory.
BOOKKEEPING = (
    r"\[(?:score|confidence)=[\d.]+ [^\]\n]{0,300}\]"
    r"|<!-- (?:openclaw[-:]|trigger:|importance:|project:|observed:)[^>\n]{0,300}-->"
    rf"|(?:- )?(?:Candidate: ){{1,4}}+{_SPEAKER}?(?=[^\n]{{0,600}}\s{{1,6}}(?:- )?{_FIELDS})"
    rf"|(?:- )?(?:Candidate: ){{1,4}}+(?:{_SPEAKER}|(?=Reflections: |Theme: |Possible Lasting))"
    rf"|(?:- )?{_FIELDS}++|^(?:- )?(?:evidence: memory/{_PLACE}|status: staged|note: reflection)\r?$"
    rf"|\[[\w./-]{{1,200}}\.jsonl[\w.-]{{0,60}}(?:#L|:)\d+\] {_SPEAKER}?"
    rf"|(?<![`#])#{{1,4}} {_PHASE}\b|(?<!\w){_PHASE}:(?= (?:Candidate|Reflections|No strong|No notable))"
    r"|(?:#{1,4} Reflections|Reflections:)(?=\s{1,4}(?:- )?(?:Theme: |No strong))"
)
BOOKKEEPING_HINTS = (
    *("[score=", "[confidence=", "<!-- ", "candidate: ", "evidence: ", "status: staged", "note: reflection"),
    *(".jsonl", " sleep", "possible lasting", "dream diary", "reflections"),
)

# Read in the folded text. These sentences hold no memory, or only copies of some.
REPORTS = (
    r"(?:- )?(?:(?:(?:user: )?write a dream diary entry\b[^\n:.]{0,80}[:.]?"
    r"(?: - [^\n]*+)?(?:\s{1,4}^(?:- [^\n]*+|[a-z ]{1,60}:\r?$))*+)"
    r"|(?:reflections: )?theme: [^\n]{1,80}? kept surfacing across \d+ memories\.?"
    r"|no strong (?:\w+ ){1,3}surfaced\.?|^no notable updates\.?$"
    r"|repaired recall artifacts: (?:[^\n.]|\.(?=\w)){0,160}\.?"
    r"|(?:ranked|promoted|staged) \d+ candidate\(s\)(?:[^\n.]|\.(?=\w)){0,80}\.?)"
)
REPORTS_HINTS = ("dream diary", "surfac", "no notable updates", "candidate(s)", "recall artifacts")
