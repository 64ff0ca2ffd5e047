"""Commands that destroy something, or hand the host to someone else."""

import re

from reclaw_tui.text.patterns import Pattern, PatternSet, lazy

_ARGUMENTS = r"(?:[^\n|;&]{0,160}? )?"
_DISK = r"/dev/(?:[shv]d|xvd|nvme|mmcblk|md|mapper/|r?disk|dm-)\S{0,40}"
# What a database or the host cannot do without.
_DATA = (
    r"(?:/var/lib/(?:postgresql|pgsql|mysql|mongodb|redis|etcd|elasticsearch|docker)\b|/boot/|/etc/(?:passwd"
    r"|shadow|fstab|sudoers)\b|\S{0,120}(?:pg_wal|pg_xlog|ibdata1|ib_logfile|authorized_keys"
    r"|\.(?:db|sqlite3?|rdb|aof|tfstate|qcow2|vmdk)(?![\w.])))(?!\S{0,120}\.(?:pid|lock|sock)\b)\S{0,120}"
)
_OPTIONS = r"(?:-[\w-]{1,24} {1,4}){0,4}"
# A ban opens its clause and governs the command, unlike "never forget to run" and "if you don't run".
_BAN_BEFORE = lazy(
    r"(?:(?:^|[.!:;,(*—-] ?|\b(?:and|but|so|please) )(?:never|do not|don['’]t|avoid)"
    r"|\b(?:must|should)(?: not| never|n['’]t))\**(?: ever)?"
    r"(?: (?:run|running|use|using|execute|call|type|issue|do))?(?: an?)? "
    r"(?:`[^`\n]+`(?:,|,? n?or) )*(?:`[^`\n;&|]*|[\"'“]?(?:sudo )?)\Z"
    r"|(?:^|[.!:;,(*—-] ?|\band )no (?:`[^`\n]+`(?:,|,? n?or) )*`[^`\n;&|]*\Z"
)
_BAN_AFTER = lazy(
    r"[^`\n;&|]{0,80}` (?:is (?:forbidden|banned|(?:not|never) allowed)"
    r"|(?:must|should) (?:not|never) be (?:run|used))\b"
)
_REACH = 160


def _is_not_banned(match: re.Match[str], _: str) -> bool:
    """A rule against a command is the opposite of a risk."""
    folded, start = match.string, match.start()
    if re.search(r"[,.;`] ", match[0].rstrip("`.,; ")):
        # It has run on into another clause, which the ban does not cover.
        return True
    before = _BAN_BEFORE.regex.search(folded, max(start - _REACH, 0), start)
    return not (before or _BAN_AFTER.regex.match(folded, start + len(match[0].partition("`")[0])))


def _risky(name: str, reason: str, hints: str, source: str) -> Pattern:
    return Pattern(name, reason, tuple(hints.split("|")), rf"(?<![\w-])(?:{source})", confirm=_is_not_banned)


RISKS = PatternSet(
    _risky(
        "delete-files",
        "Deletes files without asking",
        "rm |-delete|--del|shred |truncate -|/dev/null |rclone |unlink ",
        r"(?<!git )(?<!docker )rm {1,4}"
        rf"(?:(?={_OPTIONS}(?:-[a-z]{{0,4}}r[a-z]{{0,4}}|--recursive) )(?={_OPTIONS}"
        rf"(?:-[a-z]{{0,4}}f[a-z]{{0,4}}|--force) )"
        rf"{_OPTIONS}\S{{1,200}}|-r {{1,4}}[/~*]\S{{0,200}})"
        r"|find (?:/|~|/(?:etc|home|usr|var|srv)/?) [^\n|;]{0,120}-delete|shred (?:-|/)\S{1,200}"
        rf"|(?<!git )(?<!docker )(?:rm|unlink) {{1,4}}{_OPTIONS}(?:{_DATA}"
        r"|(?:~|/(?!tmp/|var/(?:tmp|cache|log)/)\S{0,120})?(?<=[~/])/?\*(?![\w.*-]))"
        rf"|rsync (?![^\n|;&]{{0,160}}(?:--dry-run|(?<= )-[a-z]{{0,6}}n[a-z]{{0,6}} )){_ARGUMENTS}"
        # Mirroring a site is everyday work; mirroring nothing, or over a whole tree, is not.
        rf"--del(?:ete[a-z-]{{0,12}})? {_ARGUMENTS}(?:\S{{0,80}}(?:empty|blank)\S{{0,40}} \S{{1,200}}"
        rf"|[^\s-]\S{{0,200}} (?:[\w@.-]{{1,80}}:)?(?:(?:~|/[a-z]{{0,8}})/?(?![\w/-])|{_DATA}))"
        rf"|rclone (?:purge|delete) |truncate (?:-s ?|--size[ =])0 (?!\S{{0,120}}log\b)\S{{1,200}}"
        rf"|(?:cp /dev/null|cat /dev/null >) ?{_DATA}",
    ),
    _risky(
        "wipe-disk",
        "Destroys what is on a disk",
        "mkfs|/dev/|wipefs|destroy|vremove|vgremove|luks",
        rf"mkfs(?:\.\w{{1,8}})?\b|dd {_ARGUMENTS}of={_DISK}|wipefs {_ARGUMENTS}(?:-a|--all)\w?"
        rf"|blkdiscard /dev/\S{{1,40}}"
        rf"|sgdisk {_ARGUMENTS}(?:--zap-all|-z)|(?:zpool|zfs) destroy|(?:lv|vg|pv)remove\b|> ?{_DISK}"
        r"|cryptsetup (?:luksformat|lukserase)",
    ),
    _risky(
        "drop-data",
        "Destroys a database or its rows",
        "drop|truncate |delete|flushall|flushdb|etcdctl ",
        r"drop (?:database|table|schema|keyspace)\b|dropdb\b|dropdatabase\(|truncate table\b|flush(?:all"
        r"|db)\b"
        r"""|truncate [\w.]{1,64}(?: cascade)?;|delete from [\w."]{1,64} ?(?:;|["'`]?$)"""
        rf"""|curl (?=[^\n|;]{{0,200}}(?:-x ?|--request[ =])["']?delete\b)[^\n|;]{{0,200}}"""
        r"(?:/_all\b|\*|:9200/(?!_)[\w.-]{1,80}(?![\w./-]))"
        rf"|curl {_ARGUMENTS}\S{{0,120}}/_delete_by_query|etcdctl {_ARGUMENTS}del {_ARGUMENTS}--prefix"
        rf"|kafka-topics(?:\.sh)? {_ARGUMENTS}--delete|db\.\w{{1,64}}\.(?:drop\(\)|deletemany\(\{{\}}\))"
        rf"|mysqladmin {_ARGUMENTS}drop\b|pg_dropcluster\b",
    ),
    _risky(
        "rewrite-history",
        "Throws away commits or uncommitted work",
        "git ",
        rf"git (?:push {_ARGUMENTS}(?:--force(?!-)|-f\b|--mirror)|reset --hard"
        rf"|clean -[a-z]{{0,3}}f[a-z]{{0,3}})",
    ),
    _risky(
        "destroy-infrastructure",
        "Destroys infrastructure or volumes",
        "destroy|delete|terminate-|s3 r|prune|volume rm|compose|kubeadm reset|helm ",
        rf"(?:terraform|tofu|pulumi) (?:apply -)?destroy|kubeadm reset|helm (?:uninstall|delete)"
        rf"|kubectl {_ARGUMENTS}delete (?:(?:ns|namespaces?|pvc?|crds?|nodes?)\b|{_ARGUMENTS}--all\b)"
        rf"|aws {_ARGUMENTS}(?:s3 rb|s3 rm {_ARGUMENTS}--recursive|terminate-instances|delete-(?:db-\w+"
        r"|bucket|stack|cluster))"
        rf"|(?:gcloud {_ARGUMENTS}(?:projects|instances|clusters)|az group) delete"
        rf"|docker (?:volume (?:prune|rm)|system prune {_ARGUMENTS}(?:--volumes|--all|-f?af?\b))"
        rf"|docker[- ]compose {_ARGUMENTS}down {_ARGUMENTS}(?:-v\b|--volumes)",
    ),
    _risky(
        "pipe-to-shell",
        "Runs a script straight from the network",
        "curl|wget|base64 -",
        r"(?:curl|wget|base64 -{1,2}d\w{0,5})\b[^\n|]{0,300}\| ?(?:sudo (?:-\w )?)?(?:ba|z|da)?sh\b"
        r"""|(?:ba|z)?sh (?:-c ["']?\$|<)\((?:curl|wget)""",
    ),
    _risky(
        "open-up",
        "Takes down a host's defences",
        "chmod |chown |iptables |ufw disable|setenforce 0|nft flush|/dev/tcp/",
        rf"chmod {_OPTIONS}(?:0?777|a\+rwx)\b|ch(?:mod|own) -r \S{{1,64}} /(?!\S)|iptables --flush"
        r"|ufw disable"
        r"|iptables (?:-t \w{1,8} )?-f\b|setenforce 0|nft flush ruleset|-i >& ?/dev/tcp/",
    ),
    _risky(
        "wreck-host",
        "Can bring down a host",
        ":()|kill -9 -1|crontab -r|> /etc/|>/etc/",
        r":\(\) ?\{ ?: ?\| ?: ?& ?\} ?; ?:|kill -9 -1\b|crontab -r\b|(?<!>)> ?/etc/(?:passwd|shadow|fstab"
        r"|sudoers)(?![\w.])",
    ),
)
