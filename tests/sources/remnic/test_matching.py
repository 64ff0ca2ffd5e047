import pytest

from reclaw_tui.model.memories import Memory
from reclaw_tui.sources.remnic.procedures.recall import choose, starts_task


@pytest.mark.parametrize(
    ("title", "fitting", "unfitting"),
    [
        ("Run the migration", "run the migrations", "roll back the migration"),
        ("Run the migration", "please do the migration", "undo the migration"),
        ("Roll back the release", "revert the release", "roll out the release"),
        ("Deploy the gateway", "roll the gateway out", "roll the gateway back"),
        ("Start the indexer", "bring up the indexer", "take the indexer down"),
        ("Mount the archive volume", "mount the archive volume", "unmount the archive volume"),
        ("Lock the account", "lock the account", "unlock the account"),
        ("Turn off the firewall", "disable the firewall", "turn on the firewall"),
        ("Scale down the cluster", "shrink the cluster", "scale the cluster up"),
        ("Back up the app database", "back up the database", "back up the billing database"),
        ("Back up the app database", "the app db needs backing up", "back up the database for billing"),
        ("Renew the edge certificate", "renew the expired certificate", "renew the mail certificate"),
        ("Restart nginx on web-1", "restart nginx", "restart nginx on mail-2"),
        ("Deploy payments (prod)", "payments deploy please", "deploy payments to staging"),
    ],
)
def test_the_opposite_task_and_another_target_do_not_fit(title, fitting, unfitting):
    body = f"When you work on goals like: {title}\n\n## Step 1\n\nDo one\n\n## Step 2\n\nDo two"
    procedures = [Memory("one", "procedure", body)]
    assert starts_task(fitting, "reclaw")
    assert len(choose(fitting, procedures, "reclaw", 2)) == 1
    assert choose(unfitting, procedures, "reclaw", 2) == []
